/** Errors that a caller can tell apart. Compare codes, never messages. */

export type ErrorCode =
  /** The operating system denied reading the screen. */
  | 'CAPTURE_DENIED'
  /** The upscaler was closed before the call finished. */
  | 'CLOSED'
  /** The model can't run on the requested device. */
  | 'ENGINE_UNAVAILABLE'
  /** The arguments of an IPC call don't match its schema. */
  | 'INVALID_ARGUMENTS'
  /** The calling window has no handler for an IPC call. */
  | 'NOT_ALLOWED'
  /** The output path holds a file that only `overwrite` replaces. */
  | 'OUTPUT_EXISTS'
  /** A utility process exited during the call. */
  | 'SERVICE_STOPPED'
  /** The output was made from different content, so `update` is needed to replace it. */
  | 'SOURCE_CHANGED'
  /** Any other failure. */
  | 'FAILED';

/** An error as it crosses a process boundary, where an Error would lose its code. */
export interface ErrorInfo {
  code: ErrorCode;
  message: string;
}

export class CodedError extends Error implements ErrorInfo {
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

export function getErrorCode(error: unknown): ErrorCode {
  return error instanceof CodedError ? error.code : 'FAILED';
}
