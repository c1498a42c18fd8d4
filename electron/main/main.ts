/** The app's entry point. It constructs every store and client, and passes them to their users. */
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { app, Menu, nativeTheme } from 'electron';
import { APP_ID } from '../platform/app-runtime.ts';
import { isDirectory } from '../platform/file-id.ts';
import { IS_MAC, IS_WAYLAND, IS_X11 } from '../platform/os.ts';
import {
  getPackagePath,
  IS_PACKAGED,
  NODE_EXECUTABLE,
  toUnpackedPath,
} from '../platform/package-root.ts';
import { DEVICES, getUnsupportedReason } from '../shared/devices.ts';
import { getVideoFormatByName } from '../shared/formats.ts';
import { PngClipboard } from './app/clipboard.ts';
import type { Commands } from './app/commands.ts';
import type { AppContext } from './app/context.ts';
import { DEFAULT_SETTINGS } from './app/default-settings.ts';
import { parseLaunchRequest, shouldStartHidden, type LaunchRequest } from './app/launch-request.ts';
import { wasOpenedAtLogin } from './app/login-item.ts';
import { installMenu } from './app/menus.ts';
import { Notices } from './app/notices.ts';
import { confirmQuitFromDock, quitAfterMagnifying, requestQuit } from './app/quit.ts';
import { lockDownApp } from './app/security.ts';
import { SettingsStore } from './app/settings-store.ts';
import { GlobalShortcuts } from './app/shortcuts.ts';
import { StateHub } from './app/state.ts';
import { installTray } from './app/tray.ts';
import { BatchQueue } from './batch/queue.ts';
import { confirmUpdate } from './batch/update-prompt.ts';
import { CaptureCommands } from './capture/capture-commands.ts';
import { RegionOverlays } from './capture/region-overlays.ts';
import { ImageServiceClient } from './clients/image-service-client.ts';
import { JobRunner } from './clients/job-runner.ts';
import { DocumentStore } from './documents/document-store.ts';
import { openFiles } from './documents/open.ts';
import { CaptureHistory } from './history/capture-history.ts';
import { Gateway } from './ipc/gateway.ts';
import { createMainHandlers } from './ipc/main-handlers.ts';
import { Magnifiers } from './magnifier/magnifiers.ts';
import { MainWindow } from './windows/main-window.ts';

function createContext(state: StateHub, startsHidden: boolean): AppContext {
  const publish = state.publishChange;
  const notices = new Notices(publish);
  const settings = new SettingsStore(
    join(app.getPath('userData'), 'settings.json'),
    publish,
    notices,
  );
  void notices.runAndReportError(() => settings.loadSettings());
  settings.subscribeToSettings(['theme'], ({ theme }) => (nativeTheme.themeSource = theme));
  const mainWindow = new MainWindow({
    state,
    settings,
    startsHidden,
    requestQuit: () => requestQuit(context),
  });
  const documents: DocumentStore = new DocumentStore(publish, (sourceId) => {
    imageService.callService((service) => service.releaseSource(sourceId)).catch(() => undefined);
  });
  const imageService: ImageServiceClient = new ImageServiceClient({
    settings,
    notices,
    publish,
    getSource: (sourceId) => history.findSource(sourceId) ?? documents.getSource(sourceId),
  });
  const history = new CaptureHistory({
    state,
    settings,
    notices,
    documents,
    imageService,
    publish,
  });
  const gateway = new Gateway(notices);
  const context: AppContext = {
    ...{ state, notices, settings, mainWindow, documents, imageService, history, gateway },
    regionOverlays: new RegionOverlays(gateway, mainWindow, state),
    clipboard: new PngClipboard(),
    jobs: new JobRunner(imageService, notices, publish),
    batch: new BatchQueue({
      imageService,
      settings,
      publish,
      confirmUpdate: (...args) => confirmUpdate(mainWindow, ...args),
    }),
  };
  return context;
}

async function handleLaunchRequest(
  context: AppContext,
  { captures, magnifiers }: Commands,
  { capture, magnify, zoom, files }: LaunchRequest,
): Promise<void> {
  const { notices, batch } = context;
  await notices.runAndReportError(() =>
    files.some(isDirectory) || (files.length > 1 && files.some(getVideoFormatByName))
      ? batch.queuePaths(files)
      : openFiles(context, files),
  );
  if (capture) await notices.runAndReportError(() => captures.startCapture(capture));
  if (magnify) await notices.runAndReportError(() => magnifiers.toggleMagnifier(magnify, zoom));
}

/** Returns the handler for the requests of later launches. */
function startApp(request: LaunchRequest): (laterRequest: LaunchRequest) => void {
  const state = new StateHub({
    platform: IS_MAC ? 'macos' : IS_WAYLAND ? 'wayland' : IS_X11 ? 'x11' : 'windows',
    devices: DEVICES.filter((device) => !getUnsupportedReason(device, process)),
    settings: DEFAULT_SETTINGS,
    shortcutErrors: {},
    documents: [],
    modelRevision: 0,
    showsBatch: false,
  });
  const context = createContext(state, shouldStartHidden(request) || wasOpenedAtLogin());
  const { gateway, mainWindow } = context;
  const commands = {
    captures: new CaptureCommands(context, state.publishChange),
    magnifiers: new Magnifiers(context, state.publishChange),
  };
  const shortcuts = new GlobalShortcuts(context, commands, state.publishChange);
  gateway.registerHandlers(
    mainWindow.window.webContents,
    createMainHandlers(context, commands, shortcuts),
  );
  installMenu(context, commands);
  installTray(context, commands);
  if (IS_MAC) confirmQuitFromDock(context);
  if (request.magnify) quitAfterMagnifying(context);
  else context.regionOverlays.schedulePreparation();
  void handleLaunchRequest(context, commands, request);
  return (laterRequest) => {
    if (!shouldStartHidden(laterRequest)) mainWindow.showWindow();
    void handleLaunchRequest(context, commands, laterRequest);
  };
}

const request = parseLaunchRequest(process.argv, process.defaultApp ? 2 : 1);
const cliFlagIndex = process.argv.indexOf('--cli');

if (IS_PACKAGED && cliFlagIndex > 0) {
  // An AppImage is one file, so this is the only way to run the command inside it.
  const args = [
    toUnpackedPath(getPackagePath('dist', 'crispen.js')),
    ...process.argv.slice(cliFlagIndex + 1),
  ];
  process.exit(spawnSync(NODE_EXECUTABLE, args, { stdio: 'inherit' }).status ?? 1);
} else if (app.requestSingleInstanceLock(request)) {
  lockDownApp();
  // Keeps Electron from building its default menu.
  Menu.setApplicationMenu(null);
  // The taskbar groups a window with the installer's shortcut only if both have this ID.
  if (process.platform === 'win32') app.setAppUserModelId(APP_ID);
  const starting = app.whenReady().then(() => startApp(request));
  const handleLaterRequest = (laterRequest: LaunchRequest): void =>
    void starting.then((handleRequest) => handleRequest(laterRequest));
  app.on('second-instance', (_event, _argv, _directory, data) =>
    handleLaterRequest(data as LaunchRequest),
  );
  app.on('open-file', (event, path) => {
    event.preventDefault();
    handleLaterRequest({ files: [path] });
  });
  app.on('activate', () => handleLaterRequest({ files: [] }));
} else {
  app.quit();
}
