<script lang="ts" module>
  /** These persist from one document to the next. */
  const split = $state({ isOn: false, fraction: 0.5 });
  const confidence = $state({ isOn: false });
</script>

<script lang="ts">
  import Columns from '@lucide/svelte/icons/columns-2';
  import Crop from '@lucide/svelte/icons/crop';
  import Flame from '@lucide/svelte/icons/flame';
  import Minus from '@lucide/svelte/icons/minus';
  import Plus from '@lucide/svelte/icons/plus';
  import { onDestroy, onMount, untrack } from 'svelte';
  import { getPixelKey } from '../../electron/shared/figure.ts';
  import { padRect, type Rect } from '../../electron/shared/geometry.ts';
  import type { DocumentInfo } from '../../electron/shared/ipc/document-state.ts';
  import { createEditorAttachment, getToolCursor } from '../annotations/editor-pointer.ts';
  import { app, handleMenuCommands } from '../shared/app.svelte.ts';
  import { callMain } from '../shared/bridge.ts';
  import { getPositionStyle, isViewerKey } from '../shared/pointer-input.ts';
  import { Camera } from './camera.svelte.ts';
  import { DocumentEdits } from './document-edits.svelte.ts';
  import { createWheelAttachment, stepZoom } from './gestures.ts';
  import { Player } from './player.svelte.ts';
  import { createViewerEditor } from './viewer-editor.ts';
  import ShapeControls from '../annotations/ShapeControls.svelte';
  import CropBox from './CropBox.svelte';
  import EditorBar from './EditorBar.svelte';
  import ImageCanvas from './ImageCanvas.svelte';
  import OverlayCanvas from './OverlayCanvas.svelte';
  import PlaybackBar from './PlaybackBar.svelte';
  import SplitHandle from './SplitHandle.svelte';

  interface Props {
    image: DocumentInfo;
  }
  const { image }: Props = $props();

  const COMPARISON_LABELS = { pixels: 'Original pixels', bicubic: 'Bicubic' };
  const camera = new Camera(untrack(() => ({ width: image.width, height: image.height })));
  let canvas: ImageCanvas;
  let selection: Rect | undefined = $state.raw();
  const comparison = $derived(
    split.isOn && !selection
      ? {
          kind: app.settings.comparison,
          splitX: Math.round(split.fraction * camera.viewport.width),
        }
      : undefined,
  );

  const documentId = untrack(() => image.id);
  const { sequence, isOutput } = untrack(() => image);
  const player =
    sequence || isOutput ? new Player(documentId, sequence === 'animation') : undefined;
  onDestroy(() => player?.pausePlayback());
  const edits = new DocumentEdits(documentId);
  const editor = createViewerEditor(edits, camera, () => canvas.focusCanvas());
  const padding = $derived(edits.current.padding);
  const paddingWidth = $derived(padding?.width ?? 0);
  const pixelKey = $derived(getPixelKey(edits.current));
  const figureRect = $derived(padRect(camera.getImageRect(), paddingWidth * camera.current.zoom));
  $effect.pre(() => {
    const width = paddingWidth;
    untrack(() => camera.setPadding(width));
  });
  $effect(() => void callMain('setCropBox', documentId, selection));
  onDestroy(() => void callMain('setCropBox', documentId, undefined));

  /** Returns the central part of the visible rectangle. */
  function getInitialSelection(): Rect {
    const { x, y, width, height } = camera.getVisibleRect()!;
    const [insetX, insetY] = [width >> 2, height >> 2];
    return { x: x + insetX, y: y + insetY, width: width - 2 * insetX, height: height - 2 * insetY };
  }

  const commands = {
    zoomIn: () => stepZoom(camera, 1),
    zoomOut: () => stepZoom(camera, -1),
    fit: () => camera.fitImage(),
    actualSize: () => camera.zoomTo(1),
    compare: () => (split.isOn = !split.isOn),
    crop() {
      editor.selectTool('select');
      selection = selection ? undefined : getInitialSelection();
    },
    /** With a drawing tool, the user means a shape, and never the image. */
    delete() {
      if (editor.selection) editor.deleteSelection();
      else if (!selection && editor.tool === 'select') void callMain('removeDocument', documentId);
    },
  };
  handleMenuCommands(commands);
  const confirmCrop = (): unknown => selection && callMain('cropDocument', image.id, selection);

  function handleKeyDown(event: KeyboardEvent): void {
    if (!isViewerKey(event)) return;
    const { key, repeat } = event;
    const { zoomIn, zoomOut, fit, actualSize, compare } = commands;
    const keyCommands: Partial<Record<string, () => unknown>> = {
      '+': zoomIn,
      '=': zoomIn,
      '-': zoomOut,
      '0': fit,
      '1': actualSize,
      c: compare,
      x: commands.crop,
      // A held key would go on to remove every image.
      delete: () => repeat || commands.delete(),
      backspace: () => app.platform === 'macos' && keyCommands.delete!(),
      escape: () => (app.job ? callMain('cancelJob') : selection && commands.crop()),
    };
    keyCommands[key.toLowerCase()]?.();
  }

  // A user who moves through the document list by keyboard keeps the focus there.
  onMount(() => {
    if (isOutput) split.isOn = true;
    if (!document.activeElement?.closest('nav')) canvas.focusCanvas();
  });
</script>

<svelte:window onkeydown={handleKeyDown} />

<div class="editor">
  <EditorBar {editor} {edits} isDisabled={Boolean(selection)} />
  <section aria-label="Viewer" {@attach createWheelAttachment(camera)}>
    <div
      class="surface"
      style:--tool-cursor={getToolCursor(editor)}
      {@attach createEditorAttachment(editor)}
    >
      <div
        class="backdrop"
        style={getPositionStyle(figureRect)}
        style:--background={padding?.background}
      ></div>
      <ImageCanvas
        bind:this={canvas}
        {image}
        {camera}
        {comparison}
        {pixelKey}
        {player}
        showsConfidence={confidence.isOn}
      />
      <OverlayCanvas
        {camera}
        imageSize={image}
        edits={{ ...edits.current, shapes: editor.drawnShapes }}
      />
      {#if !selection}<ShapeControls {editor} />{/if}
    </div>
    {#if selection}
      <CropBox bind:rect={selection} imageSize={image} {camera} onconfirm={confirmCrop} />
    {:else if comparison}
      <SplitHandle
        bind:fraction={split.fraction}
        baselineLabel={COMPARISON_LABELS[comparison.kind]}
      />
    {/if}

    <div class="controls panel row">
      <button
        class="quiet icon"
        aria-label="Zoom out"
        title="Zoom out  −"
        onclick={commands.zoomOut}
      >
        <Minus />
      </button>
      <output class="figures" aria-label="Zoom">{Math.round(camera.target.zoom * 100)}%</output>
      <button class="quiet icon" aria-label="Zoom in" title="Zoom in  +" onclick={commands.zoomIn}>
        <Plus />
      </button>
      <button class="quiet" title="Fit  0" onclick={commands.fit}>Fit</button>
      <button class="quiet" title="Actual size  1" onclick={commands.actualSize}>100%</button>
      <span class="divider"></span>
      {#if selection}
        <output class="figures muted" aria-label="Selection">
          {selection.width} × {selection.height}
        </output>
        <button class="quiet" onclick={commands.crop}>Cancel</button>
        <button class="primary" onclick={confirmCrop}><Crop />Crop</button>
      {:else}
        {#if app.hasConfidence && !isOutput}
          <button
            class="quiet"
            title="Yellow is uncertain, and red is a guess"
            aria-pressed={confidence.isOn}
            onclick={() => (confidence.isOn = !confidence.isOn)}
          >
            <Flame />Confidence
          </button>
        {/if}
        <button
          class="quiet"
          title="Compare  C"
          aria-pressed={split.isOn}
          onclick={commands.compare}
        >
          <Columns />Compare
        </button>
        {#if split.isOn}
          <select
            aria-label="Compare with"
            bind:value={
              () => app.settings.comparison,
              (comparison) => callMain('changeSettings', { comparison })
            }
          >
            {#each Object.entries(COMPARISON_LABELS) as [value, label] (value)}<option {value}>
                {label}
              </option>{/each}
          </select>
        {/if}
        <button class="quiet" title="Crop  X" onclick={commands.crop}><Crop />Crop</button>
      {/if}
    </div>
  </section>
  {#if player && sequence}<PlaybackBar {player} kind={sequence} />{/if}
</div>

<style>
  .editor,
  .surface {
    position: absolute;
    inset: 0;
  }
  .editor {
    display: grid;
    grid-template: auto minmax(0, 1fr) / minmax(0, 1fr);
  }
  section {
    position: relative;
    overflow: clip;
    anchor-name: --viewer;
  }
  .surface {
    cursor: var(--shape-cursor, var(--tool-cursor));
  }
  /* It shows through a transparent image. */
  .backdrop {
    position: absolute;
    background:
      linear-gradient(var(--background, transparent) 0 0),
      repeating-conic-gradient(var(--line) 0 25%, var(--surface) 0 50%) 0 0 / 16px 16px;
    box-shadow: 0 0 0 1px var(--line);
  }
  .controls {
    position: absolute;
    inset: auto 0 14px;
    gap: 2px;
    width: fit-content;
    margin: auto;
    padding: 4px;
  }
  output {
    min-width: 46px;
    padding: 0 4px;
    text-align: center;
  }
</style>
