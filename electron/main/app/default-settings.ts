import { IS_MAC } from '../../platform/os.ts';
import { DEFAULT_BATCH_SETTINGS } from '../../shared/ipc/batch-settings.ts';
import { DEFAULT_CAPTURE_SETTINGS } from '../../shared/ipc/capture-settings.ts';
import { DEFAULT_HISTORY_SETTINGS } from '../../shared/ipc/history-settings.ts';
import { DEFAULT_MAGNIFIER_SETTINGS } from '../../shared/ipc/magnifier-settings.ts';
import { SETTINGS_VERSION, type Settings } from '../../shared/ipc/settings-schema.ts';
import { DEFAULT_VIEWER_SETTINGS } from '../../shared/ipc/viewer-settings.ts';
import { DEFAULT_MODEL } from '../../shared/shipped-models.ts';
import { DEFAULT_SCALE } from '../../shared/target-size.ts';

/** Ctrl+Alt is AltGr, and macOS types letters with Option, so neither is used. */
const MODIFIERS = IS_MAC ? 'Control+Shift' : 'Alt+Shift';

export const DEFAULT_SETTINGS: Settings = {
  version: SETTINGS_VERSION,
  size: { by: 'scale', value: DEFAULT_SCALE },
  restore: false,
  keepExif: false,
  ...DEFAULT_BATCH_SETTINGS,
  model: DEFAULT_MODEL,
  importedModels: [],
  device: 'auto',
  ...DEFAULT_VIEWER_SETTINGS,
  ...DEFAULT_CAPTURE_SETTINGS,
  ...DEFAULT_HISTORY_SETTINGS,
  delay: 0,
  theme: 'system',
  stayInTray: true,
  // These avoid the letters that other screen tools use.
  shortcuts: {
    region: `${MODIFIERS}+S`,
    window: `${MODIFIERS}+W`,
    repeat: `${MODIFIERS}+Y`,
    text: `${MODIFIERS}+E`,
    lens: `${MODIFIERS}+Z`,
    freeze: `${MODIFIERS}+X`,
    magnifierWindow: `${MODIFIERS}+V`,
    dock: `${MODIFIERS}+D`,
    zoomIn: `${MODIFIERS}+I`,
    zoomOut: `${MODIFIERS}+O`,
    larger: `${MODIFIERS}+K`,
    smaller: `${MODIFIERS}+J`,
    shape: `${MODIFIERS}+B`,
    raw: `${MODIFIERS}+P`,
    filter: `${MODIFIERS}+C`,
  },
  ...DEFAULT_MAGNIFIER_SETTINGS,
  windowSize: { width: 1180, height: 800 },
};
