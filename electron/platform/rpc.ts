/** Typed calls between two processes. An error keeps its code, which structured cloning would drop. */
import { createBirpc, type BirpcReturn } from 'birpc';
import { CodedError, type ErrorInfo } from '../shared/errors.ts';
import { toErrorInfo } from './errors.ts';

export type Rpc<Remote extends object> = BirpcReturn<Remote, object>;

export function createRpc<Remote extends object>(
  localFunctions: object,
  post: (message: unknown) => void,
  on: (receive: (message: unknown) => void) => void,
): Rpc<Remote> {
  return createBirpc<Remote, object>(localFunctions, {
    post,
    on,
    timeout: -1,
    // birpc puts a call's error in the response's field `e`.
    serialize: (message: { e?: unknown }) =>
      message.e ? { ...message, e: toErrorInfo(message.e) } : message,
    deserialize: (message: { e?: ErrorInfo }) =>
      message.e ? { ...message, e: new CodedError(message.e.code, message.e.message) } : message,
    // A result that can't be cloned then rejects its call, which would otherwise never settle. birpc
    // also passes each rejection of an outgoing call here, without a name, and true would swallow it.
    onGeneralError: (_error, functionName) => functionName !== undefined,
  });
}
