import { getSystemErrorMap } from 'node:util';
import { getErrorCode, type ErrorInfo } from '../shared/errors.ts';

/** Returns a one-line message for the user from any thrown value. */
export function getErrorMessage(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const { errno = 0 } = error as NodeJS.ErrnoException;
  return (
    getSystemErrorMap().get(errno)?.[1] ?? error.message.trim().split('\n')[0].replace(/:\s*$/, '')
  );
}

/** Returns a rejection handler that throws an error with the message `CONTEXT: CAUSE`. */
export function rethrowWithContext(context: string): (cause: unknown) => never {
  return (cause) => {
    throw new Error(`${context}: ${getErrorMessage(cause)}`, { cause });
  };
}

export function toErrorInfo(error: unknown): ErrorInfo {
  return { code: getErrorCode(error), message: getErrorMessage(error) };
}
