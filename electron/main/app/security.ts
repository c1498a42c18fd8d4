/** Renderers load only the app's own files, and can't reach the network. */
import { readFile } from 'node:fs/promises';
import { extname } from 'node:path';
import { app, protocol, session, type Session } from 'electron';
import { getPackagePath } from '../../platform/package-root.ts';

const SCHEME = 'crispen';
export const ORIGIN = `${SCHEME}://app`;

const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self' data:",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

const CONTENT_TYPES: Partial<Record<string, string>> = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
};

/** The partition has no `persist:` prefix, so it stores nothing on disk. */
export const getRendererSession = (): Session => session.fromPartition('pages', { cache: false });

async function serveRendererFile({ url }: Request): Promise<Response> {
  // The built files are in one flat directory, so a request can't name a path.
  const [, name = ''] = /^\/([\w-]+\.\w+)$/.exec(new URL(url).pathname) ?? [];
  const type = CONTENT_TYPES[extname(name)];
  const body =
    type && (await readFile(getPackagePath('dist', 'renderer', name)).catch(() => undefined));
  if (!body) return new Response(null, { status: 404 });
  return new Response(body, {
    headers: { 'Content-Type': type, 'Content-Security-Policy': CONTENT_SECURITY_POLICY },
  });
}

/** Call before the app is ready. */
export function lockDownApp(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true } },
  ]);
  // Chromium would otherwise look for a proxy, and fetch spelling dictionaries.
  app.commandLine.appendSwitch('no-proxy-server');
  app.commandLine.appendSwitch('host-resolver-rules', 'MAP * ~NOTFOUND');
  app.on('session-created', (newSession) => {
    newSession.setSpellCheckerEnabled(false);
    if (process.platform !== 'darwin') newSession.setSpellCheckerLanguages([]);
    newSession.setPermissionCheckHandler(() => false);
    newSession.setPermissionRequestHandler((_renderer, _permission, callback) => callback(false));
    newSession.webRequest.onBeforeRequest(({ url }, callback) =>
      callback({ cancel: !url.startsWith(`${ORIGIN}/`) }),
    );
  });
  app.on('web-contents-created', (_, renderer) => {
    renderer.on('will-frame-navigate', (event) => event.preventDefault());
    renderer.setWindowOpenHandler(() => ({ action: 'deny' }));
  });
  void app.whenReady().then(() => getRendererSession().protocol.handle(SCHEME, serveRendererFile));
}
