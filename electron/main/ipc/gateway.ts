/** Receives every call from a renderer, and checks its sender and its arguments. */
import { ipcMain, type IpcMainInvokeEvent, type WebContents } from 'electron';
import { toErrorInfo } from '../../platform/errors.ts';
import { CHANNELS, createNotAllowedError, type Reply } from '../../shared/ipc/bridge.ts';
import { CALLS, type CallName, type Handlers } from '../../shared/ipc/calls.ts';
import type { Notices } from '../app/notices.ts';
import { ORIGIN } from '../app/security.ts';

export class Gateway {
  readonly #handlers = new WeakMap<WebContents, Partial<Handlers>>();
  readonly #notices: Notices;

  constructor(notices: Notices) {
    this.#notices = notices;
    ipcMain.handle(CHANNELS.call, (event, name: CallName, args: unknown) =>
      this.#handleCall(event, name, args),
    );
  }

  /** A renderer can make only the calls that have a handler registered for it. */
  registerHandlers(renderer: WebContents, handlers: Partial<Handlers>): void {
    this.#handlers.set(renderer, handlers);
  }

  /** Never rejects: Electron would prefix the message, drop the code, and log the stack. */
  async #handleCall(
    { sender, senderFrame }: IpcMainInvokeEvent,
    name: CallName,
    args: unknown,
  ): Promise<Reply<unknown>> {
    const isAppFrame = senderFrame === sender.mainFrame && senderFrame.origin === ORIGIN;
    const handlers = this.#handlers.get(sender) ?? {};
    if (!isAppFrame || !Object.hasOwn(handlers, name))
      return { error: createNotAllowedError(name) };
    const { data, error } = CALLS[name].schema.safeParse(args);
    if (error) {
      const message = `IPC call "${name}" has an invalid argument at [${error.issues[0].path.join('.')}]`;
      return { error: { code: 'INVALID_ARGUMENTS', message } };
    }
    try {
      return { value: await (handlers[name] as (...values: unknown[]) => unknown)(...data) };
    } catch (cause) {
      // The notice is shown from here, because the calling window may have none, or be closed by now.
      this.#notices.showError(cause);
      return { error: toErrorInfo(cause) };
    }
  }
}
