/** Saves a capture without a dialog, in the directory and under the name that the settings give. */
import { lstat } from 'node:fs/promises';
import { join } from 'node:path';
import { isDirectory } from '../../platform/file-id.ts';
import { describeTemplateError, expandCaptureName } from '../../shared/capture-name.ts';
import { getErrorCode } from '../../shared/errors.ts';
import type { AppContext } from '../app/context.ts';
import { choosePaths } from '../app/open-dialog.ts';
import { getDefaultSaveDirectory, planExport, saveDocumentTo } from '../documents/export.ts';

export async function chooseCaptureDirectory(context: AppContext): Promise<void> {
  const { settings } = context;
  const filePaths = await choosePaths(context, {
    title: 'Choose a folder for captures',
    defaultPath: settings.current.captureDirectory ?? getDefaultSaveDirectory(),
    properties: ['openDirectory', 'createDirectory'],
  });
  if (filePaths.length > 0) settings.changeSettings({ captureDirectory: filePaths[0] });
}

/** Resolves with false if the user cancels. No file is replaced. */
export async function saveCapture(
  context: AppContext,
  documentId: number,
  date: Date,
): Promise<boolean> {
  const { captureDirectory, captureName } = context.settings.current;
  const templateError = describeTemplateError(captureName);
  if (templateError) throw new Error(`The file name in Settings is not valid. ${templateError}`);
  // It may be on a drive that is disconnected, so it is not created again.
  if (captureDirectory !== undefined && !isDirectory(captureDirectory))
    throw new Error(`The folder ${captureDirectory} doesn't exist. Choose another in Settings.`);
  const { outputSize, scale } = planExport(context, documentId);
  const { stem, extension } = expandCaptureName(captureName, date, outputSize, scale);
  const directory = captureDirectory ?? getDefaultSaveDirectory();
  for (let copyNumber = 1; ; copyNumber++) {
    const path = join(directory, `${stem}${copyNumber > 1 ? ` (${copyNumber})` : ''}${extension}`);
    if (await lstat(path).catch(() => false)) continue;
    try {
      return await saveDocumentTo(context, documentId, path);
    } catch (error) {
      // Another capture or program has taken the name meanwhile.
      if (getErrorCode(error) !== 'OUTPUT_EXISTS') throw error;
    }
  }
}
