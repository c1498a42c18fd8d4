<script lang="ts">
  import Copy from '@lucide/svelte/icons/copy';
  import Download from '@lucide/svelte/icons/download';
  import GripVertical from '@lucide/svelte/icons/grip-vertical';
  import ScanText from '@lucide/svelte/icons/scan-text';
  import { getFigureSize, getPaddedSize } from '../../electron/shared/figure.ts';
  import { estimateFileSize } from '../../electron/shared/file-size.ts';
  import { getPixelCount } from '../../electron/shared/geometry.ts';
  import {
    OUTPUT_CONVERSION,
    type DocumentInfo,
  } from '../../electron/shared/ipc/document-state.ts';
  import { describeSizeError, getTargetScale } from '../../electron/shared/target-size.ts';
  import { formatByteCount } from '../../electron/shared/units.ts';
  import { app } from '../shared/app.svelte.ts';
  import { callMain } from '../shared/bridge.ts';
  import JobProgress from './JobProgress.svelte';
  import ModelChoice from '../shared/ModelChoice.svelte';
  import RestoreChoice from '../shared/RestoreChoice.svelte';
  import SizeChoice from '../shared/SizeChoice.svelte';

  interface Props {
    image: DocumentInfo;
  }
  const { image }: Props = $props();

  const sourceSize = $derived(app.cropBox?.documentId === image.id ? app.cropBox.rect : image);
  const isVideo = $derived(image.sequence === 'video');
  const padding = $derived(app.selectedEdits?.padding);
  const paddedSize = $derived(getPaddedSize(sourceSize, padding));
  const outputSize = $derived.by(() => {
    const { size } = image.isOutput ? OUTPUT_CONVERSION : app.settings;
    const sizeError = describeSizeError(size, paddedSize);
    if (sizeError) return { text: sizeError, isValid: false };
    const { width, height } = getFigureSize(size, sourceSize, padding);
    const text = `${width} × ${height} px`;
    if (isVideo) return { text, isValid: true };
    const byteCount = estimateFileSize(
      (image.compressedByteCount * getPixelCount(sourceSize)) / getPixelCount(image),
      getTargetScale(size, paddedSize),
    );
    return { text: `${text} · about ${formatByteCount(byteCount)}`, isValid: true };
  });

  let isPointerDown = false;

  async function handleDragStart(event: DragEvent): Promise<void> {
    event.preventDefault();
    // A drag that starts after the button is released would never end.
    if ((await callMain('prepareDrag')) && isPointerDown) await callMain('startDrag');
  }
</script>

<svelte:window onpointerup={() => (isPointerDown = false)} />

<footer class="row">
  {#if image.isOutput}
    <span>Already upscaled</span>
  {:else}
    <SizeChoice imageSize={paddedSize} />
  {/if}
  <output
    aria-label="Output size"
    title={outputSize.text}
    class={['figures', outputSize.isValid ? 'muted' : 'error-text']}
  >
    {outputSize.text}
  </output>
  <div class="actions">
    {#if app.job}<div class="row"><JobProgress job={app.job} /></div>{/if}
    <div class="row" style:visibility={app.job && 'hidden'}>
      {#if !image.isOutput}
        <RestoreChoice />
        <span class="divider"></span>
        <ModelChoice />
        <span class="divider"></span>
      {/if}
      <button title="Copy the text in the image" onclick={() => callMain('copyText')}>
        <ScanText />Copy text
      </button>
      {#if outputSize.isValid && !isVideo}
        <span
          class="row grip"
          role="img"
          aria-label="Drag out"
          title="Drag the upscaled image into another program"
          draggable="true"
          onpointerdown={() => (isPointerDown = true)}
          ondragstart={handleDragStart}
        >
          <GripVertical />Drag
        </span>
      {/if}
      <button disabled={!outputSize.isValid} onclick={() => callMain('saveDocument')}>
        <Download />Save…
      </button>
      <button
        class="primary"
        title={image.sequence && 'Copy what the viewer shows, as a still image'}
        disabled={!outputSize.isValid}
        onclick={() => callMain('copyDocument')}
      >
        <Copy />Copy
      </button>
    </div>
  </div>
</footer>

<style>
  footer {
    grid-area: export;
    flex-wrap: wrap;
    padding: 8px 10px;
    border-top: 1px solid var(--line);
  }
  output {
    margin-left: 4px;
  }
  /* A job replaces the buttons, and the bar keeps its height. */
  .actions {
    display: grid;
    justify-items: end;
    margin-left: auto;

    > div {
      grid-area: 1 / 1;
    }
  }
  .grip {
    gap: 3px;
    height: 32px;
    padding: 0 10px 0 6px;
    border: 1px dashed var(--muted);
    border-radius: 7px;
    cursor: grab;
  }
  .primary {
    padding: 0 18px;
  }
</style>
