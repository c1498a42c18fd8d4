<!-- Copy, paste and drop, anywhere in the window. -->
<script lang="ts">
  import { getVideoFormatByName } from '../../electron/shared/formats.ts';
  import { MAX_DOCUMENT_BYTES } from '../../electron/shared/ipc/bridge.ts';
  import { app } from '../shared/app.svelte.ts';
  import { callMain, openFile, queueFiles } from '../shared/bridge.ts';
  import { isTextField } from '../shared/pointer-input.ts';

  /** The name that Chromium gives to an image that was copied as pixels. */
  const UNNAMED_IMAGE = 'image.png';
  /** More files than this, dropped together, are a batch. */
  const MAX_VIEWED_FILE_COUNT = 10;

  let isDraggingOver = $state(false);

  function showError(text: string): void {
    app.notice = { kind: 'error', text };
  }

  async function openTransferredFile(file: File, isPasted: boolean): Promise<void> {
    if (await openFile(file)) return;
    const bytes =
      file.size <= MAX_DOCUMENT_BYTES && (await file.arrayBuffer().catch(() => undefined));
    const name = isPasted && file.name === UNNAMED_IMAGE ? '' : file.name;
    if (bytes) return callMain('openBytes', new Uint8Array(bytes), name);
    showError(
      `can't open ${file.name}: expected an image file of at most ${MAX_DOCUMENT_BYTES / 1e6} MB`,
    );
  }

  /** Continues after a file that fails. The main process has shown its notice. */
  async function openTransferredFiles(files: File[], isPasted: boolean): Promise<void> {
    for (const file of files) await openTransferredFile(file, isPasted).catch(() => undefined);
  }

  function handlePaste(event: ClipboardEvent): void {
    const files = [...(event.clipboardData?.files ?? [])];
    if (files.length > 0) {
      event.preventDefault();
      void openTransferredFiles(files, true);
    } else if (!isTextField(document.activeElement)) {
      showError('the clipboard holds no image');
    }
  }

  function handleCopy(event: ClipboardEvent): void {
    if (app.selectedId === undefined || app.showsBatch || getSelection()?.toString()) return;
    event.preventDefault();
    void callMain('copyDocument');
  }

  function handleDragOver(event: DragEvent): void {
    event.preventDefault();
    isDraggingOver = Boolean(event.dataTransfer?.types.includes('Files'));
  }

  function handleDrop(event: DragEvent): void {
    event.preventDefault();
    isDraggingOver = false;
    const { files = [], items = [] } = event.dataTransfer ?? {};
    const hasDirectory = [...items].some((item) => item.webkitGetAsEntry()?.isDirectory);
    const hasVideoAmongOthers =
      files.length > 1 && [...files].some(({ name }) => getVideoFormatByName(name));
    const isBatch =
      hasDirectory || hasVideoAmongOthers || app.showsBatch || files.length > MAX_VIEWED_FILE_COUNT;
    void (isBatch ? queueFiles([...files]) : openTransferredFiles([...files], false));
  }
</script>

<svelte:document
  onpaste={handlePaste}
  oncopy={handleCopy}
  ondragover={handleDragOver}
  ondrop={handleDrop}
  ondragleave={({ relatedTarget }) => (isDraggingOver &&= Boolean(relatedTarget))}
/>

{#if isDraggingOver}<div>
    <span class="tag">{app.showsBatch ? 'Drop to add' : 'Drop to open'}</span>
  </div>{/if}

<style>
  div {
    position: fixed;
    inset: 8px;
    display: grid;
    place-items: center;
    border: 2px dashed var(--accent-text);
    border-radius: 12px;
    background: var(--accent-wash);
    font-size: 18px;
    pointer-events: none;
  }
</style>
