/** A still of the pointer's screen, which the renderer zooms into and draws on. */
import { once } from 'node:events';
import { lstat } from 'node:fs/promises';
import { join } from 'node:path';
import { createTimestampedName } from '../../capture/timestamped-name.ts';
import { writeFileAtomically } from '../../platform/atomic-write.ts';
import { isDirectory } from '../../platform/file-id.ts';
import { CHANNELS, type RendererEvent } from '../../shared/ipc/bridge.ts';
import { assertValidRaster, type Raster } from '../../shared/raster.ts';
import type { AppContext } from '../app/context.ts';
import { copySourceText } from '../documents/copy-text.ts';
import { getDefaultSaveDirectory } from '../documents/export.ts';
import { createOverlay, showOverlay } from '../windows/overlays.ts';
import { openDisplayLayout } from './display-layout.ts';
import type { MagnifierSession } from './session.ts';

/** There is no dialog, which would show the user's files to the audience. No file is replaced. */
async function saveFrozenView({ settings }: AppContext, png: Uint8Array): Promise<string> {
  const { captureDirectory } = settings.current;
  if (captureDirectory !== undefined && !isDirectory(captureDirectory))
    throw new Error(`the directory ${captureDirectory} doesn't exist: choose another in Settings`);
  const stem = join(captureDirectory ?? getDefaultSaveDirectory(), createTimestampedName('Zoom'));
  let path = `${stem}.png`;
  for (let copyNumber = 2; await lstat(path).catch(() => false); copyNumber++)
    path = `${stem} (${copyNumber}).png`;
  await writeFileAtomically(path, png);
  return path;
}

async function runFreeze(context: AppContext, session: MagnifierSession): Promise<void> {
  const { clipboard, settings, state } = context;
  const { screen, ...pointer } = await (
    await openDisplayLayout(session.signal)
  ).getPointerPosition();
  const window = createOverlay('freeze', screen);
  let copying: PromiseWithResolvers<void> | undefined;
  function finishCopy(): void {
    copying?.resolve();
    copying = undefined;
  }
  window.webContents.on('before-input-event', (_, { type, key, code, control, meta }) => {
    // The text field handles its own keys.
    if (type !== 'keyDown' || session.onEscape) return;
    if (key === 'Escape') session.endAfterCopy();
    // Detected here, since Esc may follow before the renderer has handled the key.
    if ((control || meta) && (/^[cs]$/i.test(key) || /^Key[CS]$/.test(code))) {
      session.pendingCopy = (copying ??= Promise.withResolvers()).promise;
    }
  });
  const finishText = (): void =>
    window.webContents.send(CHANNELS.event, { command: 'finishText' } satisfies RendererEvent);
  session.attachWindow(window, () => ({ kind: 'still', area: screen.bounds }), {
    showWindow: () => showOverlay(window),
    setAnnotationStyle: (annotationStyle) => settings.changeSettings({ annotationStyle }),
    setEditingText: (isEditing) => void (session.onEscape = isEditing ? finishText : undefined),
    copyPng: (png) => clipboard.writePng(png).finally(finishCopy),
    savePng: (png) => saveFrozenView(context, png).finally(finishCopy),
    async copyFrozenText(width, data) {
      const raster: Raster = { width, height: data.length / 4 / width, channels: 4, data };
      assertValidRaster(raster);
      const reading = copySourceText(context, { kind: 'capture', raster });
      clipboard.trackText(reading);
      // The reading continues if Esc closes the frozen screen.
      finishCopy();
      await reading;
      return state.current.notice?.text ?? '';
    },
  });
  session.sendState({
    mode: 'freeze',
    pointer,
    zoom: session.initialZoom,
    annotationStyle: settings.current.annotationStyle,
  });
  if (!session.signal.aborted) await once(session.signal, 'abort');
}

export function openFreeze(context: AppContext, session: MagnifierSession): Promise<void> {
  const { mainWindow } = context;
  // A user who starts this from the main window expects the screen beneath that window.
  return mainWindow.window.isFocused()
    ? mainWindow.runWithMainWindowHidden(() => runFreeze(context, session))
    : runFreeze(context, session);
}
