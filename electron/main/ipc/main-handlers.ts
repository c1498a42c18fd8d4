/** Maps each call from the main window's renderer to its command. */
import { Menu } from 'electron';
import { CodedError } from '../../shared/errors.ts';
import type { MainHandlers } from '../../shared/ipc/calls.ts';
import { isValidScale } from '../../shared/scale-mapping.ts';
import { SHIPPED_MODELS } from '../../shared/shipped-models.ts';
import type { Commands } from '../app/commands.ts';
import type { AppContext } from '../app/context.ts';
import { getLaunchAtLogin, setLaunchAtLogin } from '../app/login-item.ts';
import type { GlobalShortcuts } from '../app/shortcuts.ts';
import { createBatchHandlers } from '../batch/handlers.ts';
import { createCaptureHandlers } from '../capture/handlers.ts';
import { createDocumentHandlers } from '../documents/handlers.ts';
import { createHistoryHandlers } from '../history/handlers.ts';
import { importModel, learnDictionary } from '../models/custom-models.ts';

export function createMainHandlers(
  context: AppContext,
  { captures, magnifiers }: Commands,
  shortcuts: GlobalShortcuts,
): MainHandlers {
  const { state, notices, settings, mainWindow } = context;
  return {
    ...createBatchHandlers(context),
    ...createCaptureHandlers(context, captures),
    ...createDocumentHandlers(context),
    ...createHistoryHandlers(context),
    getState: () => state.current,
    dismissNotice: () => notices.dismissNotice(),
    dismissPermissionError: () => notices.dismissPermissionError(),
    changeSettings(change) {
      // Only a dialog may introduce a path.
      if (
        ![undefined, ...SHIPPED_MODELS, ...settings.current.importedModels].includes(change.model)
      ) {
        throw new CodedError(
          'INVALID_ARGUMENTS',
          `the model ${change.model} has not been imported`,
        );
      }
      const { size, lastScale } = settings.current;
      const isScale = size.by === 'scale' && isValidScale(size.value);
      settings.changeSettings({ ...change, lastScale: isScale ? size.value : lastScale });
    },
    showMenu: (x, y) => Menu.getApplicationMenu()?.popup({ window: mainWindow.window, x, y }),
    importModel: (kind) => importModel(context, kind),
    learnDictionary: () => learnDictionary(context),
    suspendShortcuts: (isSuspended) => shortcuts.setSuspended(isSuspended),
    getLaunchAtLogin,
    setLaunchAtLogin,
    toggleMagnifier: (mode) => magnifiers.toggleMagnifier(mode),
  };
}
