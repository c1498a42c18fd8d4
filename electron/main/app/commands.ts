import type { CaptureCommands } from '../capture/capture-commands.ts';
import type { Magnifiers } from '../magnifier/magnifiers.ts';

/** What shortcuts, menus, launch flags and the main window can all start. */
export interface Commands {
  captures: CaptureCommands;
  magnifiers: Magnifiers;
}
