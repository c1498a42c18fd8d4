<!-- A capture in a small window that stays on top. -->
<script lang="ts">
  import Copy from '@lucide/svelte/icons/copy';
  import GripVertical from '@lucide/svelte/icons/grip-vertical';
  import Maximize from '@lucide/svelte/icons/maximize-2';
  import X from '@lucide/svelte/icons/x';
  import { untrack } from 'svelte';
  import { getPixelKey } from '../../electron/shared/figure.ts';
  import type { DocumentInfo } from '../../electron/shared/ipc/document-state.ts';
  import type { Edits } from '../../electron/shared/ipc/edits-schema.ts';
  import { PIN_BAR_HEIGHT } from '../../electron/shared/pin-layout.ts';
  import { callMain } from '../shared/bridge.ts';
  import { Camera } from '../viewer/camera.svelte.ts';
  import { createWheelAttachment, stepZoom } from '../viewer/gestures.ts';
  import ImageCanvas from '../viewer/ImageCanvas.svelte';
  import OverlayCanvas from '../viewer/OverlayCanvas.svelte';

  interface Props {
    image: DocumentInfo;
    edits: Edits;
  }
  const { image, edits }: Props = $props();

  const camera = new Camera(
    untrack(() => image),
    { hasMargins: false },
  );
  const pixelKey = $derived(getPixelKey(edits));
  const BUTTONS = [
    ['copy', 'Copy', Copy],
    ['open', 'Open in the viewer', Maximize],
    ['close', 'Close', X],
  ] as const;
  const KEY_HANDLERS: Partial<Record<string, () => unknown>> = {
    '+': () => stepZoom(camera, 1),
    '=': () => stepZoom(camera, 1),
    '-': () => stepZoom(camera, -1),
    '0': fitImage,
    '1': () => camera.zoomTo(1),
    Escape: () => callMain('applyPinAction', 'close'),
  };

  function handleKeyDown({ key, ctrlKey, metaKey }: KeyboardEvent): void {
    if (key === 'c' && (ctrlKey || metaKey)) void callMain('applyPinAction', 'copy');
    else KEY_HANDLERS[key]?.();
  }

  /** The window's size is rounded up to logical pixels, which must not resample the image. */
  const MAX_ROUNDING_ZOOM = 1.03;

  function fitImage(): void {
    camera.fitImage();
    const { zoom } = camera.target;
    if (zoom > 1 && zoom < MAX_ROUNDING_ZOOM) camera.zoomTo(1, undefined, false);
  }

  $effect(() => {
    if (camera.viewport.width > 0) untrack(fitImage);
  });

  let canvas: ImageCanvas;
  $effect(() => canvas.focusCanvas());
</script>

<svelte:window onkeydown={handleKeyDown} />
<svelte:head><title>{image.name} – Crispen Pin</title></svelte:head>

<header class="row" style:height="{PIN_BAR_HEIGHT}px">
  <GripVertical color="var(--muted)" />
  <output class="figures muted spacer" aria-label="Zoom">
    {Math.round(camera.target.zoom * 100)}%
  </output>
  {#each BUTTONS as [action, label, Icon] (action)}
    <button
      class="quiet icon"
      aria-label={label}
      title={label}
      onclick={() => callMain('applyPinAction', action)}
    >
      <Icon />
    </button>
  {/each}
</header>
<main style:top="{PIN_BAR_HEIGHT}px" {@attach createWheelAttachment(camera)}>
  <ImageCanvas
    bind:this={canvas}
    {image}
    {camera}
    comparison={undefined}
    showsConfidence={false}
    {pixelKey}
  />
  <OverlayCanvas {camera} imageSize={image} edits={{ ...edits, padding: undefined }} />
</main>

<style>
  header {
    gap: 0;
    padding: 0 2px;
    border: 1px solid var(--control-line);
    -webkit-app-region: drag;
  }
  button {
    height: 24px;
    -webkit-app-region: no-drag;
    outline-offset: -2px;
  }
  main {
    position: absolute;
    inset: 0;
    overflow: clip;
    background: var(--stage);

    /* The border lies over the image, so that it takes none of the window's size. */
    &::after {
      position: absolute;
      inset: 0;
      border: solid var(--control-line);
      border-width: 0 1px 1px;
      content: '';
      pointer-events: none;
    }
  }
</style>
