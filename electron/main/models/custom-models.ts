/** Models that aren't shipped: imported ones, and dictionaries learned from the user's screenshots. */
import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { dialog } from 'electron';
import type { AppContext } from '../app/context.ts';
import { choosePaths } from '../app/open-dialog.ts';

const DICTIONARY_FILTER = { name: 'Dictionaries', extensions: ['dictionary'] };
const MAX_LISTED_FILE_COUNT = 20;

function selectCustomModel({ settings, imageService }: AppContext, model: string): void {
  // The file may have changed under the same name.
  if (model === settings.current.model) imageService.reloadModel();
  settings.changeSettings({
    model,
    importedModels: [...new Set([...settings.current.importedModels, model])],
  });
}

export async function importModel(
  context: AppContext,
  kind: 'directory' | 'dictionary',
): Promise<void> {
  const filePaths = await choosePaths(
    context,
    kind === 'directory'
      ? { title: "Choose a model's folder", properties: ['openDirectory'] }
      : {
          title: 'Choose a dictionary',
          properties: ['openFile'],
          filters: [DICTIONARY_FILTER, { name: 'All files', extensions: ['*'] }],
        },
  );
  for (const path of filePaths) {
    await context.imageService.callService((service) => service.validateModel(path));
    selectCustomModel(context, path);
  }
}

export async function learnDictionary(context: AppContext): Promise<void> {
  const { jobs, mainWindow, notices } = context;
  jobs.assertIdle();
  const directories = await choosePaths(context, {
    title: 'Choose a folder of sharp screenshots',
    properties: ['openDirectory'],
  });
  if (directories.length === 0) return;
  const { filePath } = await dialog.showSaveDialog(mainWindow.window, {
    title: 'Save the dictionary',
    defaultPath: join(dirname(directories[0]), `${basename(directories[0])}.dictionary`),
    properties: ['createDirectory', 'showOverwriteConfirmation'],
    filters: [DICTIONARY_FILTER],
  });
  if (!filePath) return;
  // The dialog has confirmed replacing a file that exists now, but not one that appears meanwhile.
  const overwrite = existsSync(filePath);
  const result = await jobs.runJob('Learning', (service, jobId) =>
    service.learnDictionary(jobId, directories, filePath, overwrite),
  );
  if (!result) return;
  selectCustomModel(context, filePath);
  const { imageCount, failures, skipped } = result.value;
  const summary = `Learned from ${imageCount} ${imageCount === 1 ? 'image' : 'images'}. ${basename(filePath)} is now the model.`;
  const omitted = [...failures, ...skipped].slice(0, MAX_LISTED_FILE_COUNT);
  notices.showNotice(
    omitted.length > 0 ? `${summary} Left out: ${omitted.join('; ')}` : summary,
    failures.length > 0 ? 'error' : 'success',
  );
}
