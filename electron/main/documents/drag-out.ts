/** Drags the upscaled image into another program. */
import { existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { app, nativeImage } from 'electron';
import type { AppContext } from '../app/context.ts';
import { planExport, runExportJob, type ExportPlan } from './export.ts';

const DIRECTORY_PREFIX = 'crispen-drag-';

/** Finds them by name, so that those of a run that crashed are removed too. */
function removeDragDirectories(): void {
  const temporaryRoot = app.getPath('temp');
  for (const name of readdirSync(temporaryRoot).filter((entry) =>
    entry.startsWith(DIRECTORY_PREFIX),
  )) {
    try {
      rmSync(join(temporaryRoot, name), { recursive: true });
    } catch {
      // It is another user's, or the program that received the file still has it open.
    }
  }
}

/** A drag needs a file. It is in a directory that only this user can read, until the app quits. */
export class DragOut {
  readonly #context: AppContext;
  #prepared?: { cacheKey: string; path: string; plan: ExportPlan };
  #hasCreatedDirectory = false;

  constructor(context: AppContext) {
    this.#context = context;
    void context.notices.runAndReportError(removeDragDirectories);
    app.on('will-quit', () => this.#hasCreatedDirectory && removeDragDirectories());
  }

  /** Resolves with false if the user cancels. */
  async prepareDrag(): Promise<boolean> {
    const plan = planExport(this.#context);
    const { documentId, request, fileName } = plan;
    const { modelDigest, device } = await this.#context.imageService.startUpscaler();
    const cacheKey = JSON.stringify([documentId, request, modelDigest, device]);
    // The last drop may have moved the file.
    if (this.#prepared?.cacheKey === cacheKey && existsSync(this.#prepared.path)) {
      this.#prepared.plan = plan;
      return true;
    }
    this.#prepared = undefined;
    const path = join(mkdtempSync(join(app.getPath('temp'), DIRECTORY_PREFIX)), fileName);
    this.#hasCreatedDirectory = true;
    const saved = await runExportJob(this.#context, 'Preparing', plan, (service, jobId) =>
      service.saveDocument(jobId, request, path, { overwrite: true, inputPaths: [] }),
    );
    if (saved) this.#prepared = { cacheKey, path, plan };
    return Boolean(saved);
  }

  startDrag(): void {
    const { documents, mainWindow } = this.#context;
    const prepared = this.#prepared;
    const document = prepared && documents.findDocument(prepared.plan.documentId);
    // The file lacks a redaction that was added while it was being prepared.
    if (!document || document.edits !== prepared.plan.edits) return;
    documents.markExported(prepared.plan.documentId, document.edits);
    mainWindow.window.webContents.startDrag({
      file: prepared.path,
      icon: nativeImage.createFromDataURL(document.thumbnail),
    });
  }
}
