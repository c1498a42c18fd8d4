/** A connection to xdg-desktop-portal. Closing it ends its requests and sessions. */
import { randomBytes } from 'node:crypto';
import { createClient, Variant, type Message, type MessageBus } from 'dbus-native';
import { getErrorMessage } from '../../platform/errors.ts';
import { CodedError } from '../../shared/errors.ts';
import { connectSocket, type UnixSocket } from './unix-socket.ts';

const SERVICE = 'org.freedesktop.portal.Desktop';
const OBJECT_PATH = '/org/freedesktop/portal/desktop';
const REQUEST_INTERFACE = 'org.freedesktop.portal.Request';
const SUCCESS_RESPONSE = 0;

type PortalName = 'Screenshot' | 'ScreenCast';

const DENIAL_MESSAGES = {
  Screenshot:
    'The desktop gave no screenshot. Choose Allow when it asks. If it no longer asks, allow screenshots in its privacy or app settings.',
  ScreenCast:
    "The desktop didn't share the screen. When it asks, select the screen and choose Share.",
};

/** Returns a new last element for an object path. */
export const createToken = (): string => `crispen${randomBytes(8).toString('hex')}`;

function getSessionBusPath(): string {
  const { XDG_RUNTIME_DIR = '', DBUS_SESSION_BUS_ADDRESS } = process.env;
  const address = DBUS_SESSION_BUS_ADDRESS || `unix:path=${XDG_RUNTIME_DIR}/bus`;
  const [, kind, path] = /unix:(?:[^;]*,)?(path|abstract)=([^,;]+)/.exec(address) ?? [];
  if (!path) throw new Error(`expected a Unix socket as the D-Bus address, got “${address}”`);
  return `${kind === 'abstract' ? '\0' : ''}${decodeURIComponent(path)}`;
}

export class Portal implements Disposable {
  readonly #name: PortalName;
  readonly #socket: UnixSocket;
  readonly #bus: MessageBus;
  readonly #closing = Promise.withResolvers<never>();

  constructor(name: PortalName) {
    this.#name = name;
    try {
      this.#socket = connectSocket(getSessionBusPath());
    } catch (error) {
      this.#throwUnavailable(error);
    }
    this.#bus = createClient({ stream: this.#socket, authMethods: ['EXTERNAL'] });
    this.#closing.promise.catch(() => undefined);
    this.#bus.connection.on('error', this.#closing.reject);
  }

  /** Resolves with the results once the user has answered any dialog. args are strings or object paths. */
  async sendRequest<Results>(
    member: string,
    signature: string,
    args: string[],
    options: Record<string, Variant> = {},
  ): Promise<Results> {
    const token = createToken();
    const response = Promise.withResolvers<[number, Results]>();
    const handleSignal = ({ path, member: signalName, body = [] }: Message): void => {
      if (signalName === 'Response' && path?.endsWith(token))
        response.resolve(body as [number, Results]);
      if (signalName === 'NameOwnerChanged' && !body[2])
        this.#closing.reject(new Error('its process has exited'));
    };
    this.#bus.connection.on('message', handleSignal);
    const calling = Promise.all([
      this.#bus.addMatch(`type='signal',sender='${SERVICE}',interface='${REQUEST_INTERFACE}'`),
      this.#bus.addMatch(`type='signal',member='NameOwnerChanged',arg0='${SERVICE}'`),
      this.#callMethod(member, signature, args, {
        ...options,
        handle_token: new Variant('s', token),
      }),
    ]);
    const [code, results] = await this.#waitFor(calling.then(() => response.promise));
    this.#bus.connection.off('message', handleSignal);
    if (code !== SUCCESS_RESPONSE)
      throw new CodedError('CAPTURE_DENIED', DENIAL_MESSAGES[this.#name]);
    return results;
  }

  /** Calls a method that returns a file descriptor, which the caller then owns. */
  async openFd(member: string, signature: string, args: string[]): Promise<number> {
    let fds: number[] = [];
    this.#socket.once('fds', (receivedFds: number[]) => (fds = receivedFds));
    const index = await this.#waitFor(this.#callMethod<number>(member, signature, args, {}));
    return fds[index];
  }

  [Symbol.dispose](): void {
    this.#closing.reject(new Error('the connection is closed'));
    this.#socket.destroy();
  }

  async #callMethod<T>(
    member: string,
    signature: string,
    args: string[],
    options: object,
  ): Promise<T> {
    return this.#bus.invoke<T>({
      destination: SERVICE,
      path: OBJECT_PATH,
      interface: `org.freedesktop.portal.${this.#name}`,
      member,
      signature: `${signature}a{sv}`,
      body: [...args, options],
    });
  }

  #waitFor<T>(promise: Promise<T>): Promise<T> {
    return Promise.race([promise, this.#closing.promise]).catch((error) =>
      this.#throwUnavailable(error),
    );
  }

  #throwUnavailable(cause: unknown): never {
    throw new Error(
      `can't use the desktop's ${this.#name} portal (${getErrorMessage(cause)}): check that xdg-desktop-portal and its backend for this desktop are installed`,
      { cause },
    );
  }
}
