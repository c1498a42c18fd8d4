<!-- Draws the camera's view of a document: its source pixels at once, then its upscaled tiles. -->
<script lang="ts">
  import { onDestroy, untrack } from 'svelte';
  import { createRectAtOrigin } from '../../electron/shared/geometry.ts';
  import type { DocumentInfo } from '../../electron/shared/ipc/document-state.ts';
  import type { FrameUpdate } from '../../electron/shared/ipc/frame-protocol.ts';
  import { getOutputRect, scaleSize } from '../../electron/shared/scale-mapping.ts';
  import type { View } from '../../electron/shared/view.ts';
  import { app } from '../shared/app.svelte.ts';
  import { TileClient } from '../tiles/tile-client.svelte.ts';
  import type { Camera } from './camera.svelte.ts';
  import { connectDocument } from './connect-document.ts';
  import { drawScene, type Scene } from './draw-scene.ts';
  import { createDragAttachment, panByKey } from './gestures.ts';
  import type { Player } from './player.svelte.ts';

  interface Props {
    image: DocumentInfo;
    camera: Camera;
    comparison: Scene['comparison'];
    showsConfidence: boolean;
    /** A change requests the pixels again, as after a redaction. */
    pixelKey?: string;
    /** Without it, the canvas shows one frame. */
    player?: Player;
  }
  const { image, camera, comparison, showsConfidence, pixelKey, player }: Props = $props();

  /** In a quick series of zooms, only the first and one that lasts this long get tiles. */
  const ZOOM_DEBOUNCE_MS = 60;
  /** Below this zoom, restoring is barely visible, and the view may cover 100 megapixels. */
  const MIN_RESTORED_ZOOM = 0.5;

  /** Returns the scale of the tiles to show at zoom, or undefined to show only the source. */
  function getTileScale(zoom: number): number | undefined {
    if (isOutput) return undefined;
    if (zoom > 1) return zoom;
    return app.settings.restore && zoom >= MIN_RESTORED_ZOOM ? 1 : undefined;
  }

  const [documentId, area, isOutput] = untrack(() => [
    image.id,
    createRectAtOrigin(image),
    image.isOutput,
  ]);
  const tiles = new TileClient({
    createImage: (pixels) => createImageBitmap(pixels),
    releaseImage: (bitmap) => bitmap.close(),
    // The layer of an earlier zoom would keep showing an earlier frame.
    maxLayerCount: untrack(() => (player ? 1 : 3)),
    onUpdate: (update) => player?.handleUpdate(update as FrameUpdate),
  });
  let canvas: HTMLCanvasElement;
  let isFinal = $state(false);
  let retryCount = $state(0);
  let hasFailed = false;
  let requestedZoom: number | undefined;
  let zoomTimeMs = -Infinity;

  const view: View | undefined = $derived.by(() => {
    const [zoom, visibleRect] = [getTileScale(camera.target.zoom), camera.getVisibleRect()];
    if (!zoom || !visibleRect) return undefined;
    return {
      ...getOutputRect(visibleRect, { inputSize: area, outputSize: scaleSize(area, zoom) }),
      zoom,
      area,
    };
  });

  export function focusCanvas(): void {
    canvas?.focus({ focusVisible: false } as FocusOptions);
  }

  $effect(() => {
    const observer = new ResizeObserver(([{ devicePixelContentBoxSize }]) => {
      const [{ inlineSize: width, blockSize: height }] = devicePixelContentBoxSize;
      Object.assign(canvas, { width, height });
      camera.setViewport({ width, height });
    });
    observer.observe(canvas, { box: 'device-pixel-content-box' });
    return () => observer.disconnect();
  });

  $effect(() => {
    void [app.modelRevision, retryCount, player?.retryCount, pixelKey];
    hasFailed = isFinal = false;
    return connectDocument(tiles, documentId, showsConfidence, () => (hasFailed = true), player);
  });
  onDestroy(() => tiles.releaseSource());

  const needsTiles = $derived(view !== undefined);
  $effect(() => {
    void needsTiles;
    untrack(() => player?.setNeedsTiles(needsTiles));
  });

  $effect(() => {
    const nextView = view;
    if (!nextView) return undefined;
    const requestView = (): void => {
      requestedZoom = nextView.zoom;
      tiles.requestView(nextView);
      // The user has seen the error of a failed connection. Moving the view tries again.
      if (hasFailed) untrack(() => retryCount++);
    };
    if ((requestedZoom ?? nextView.zoom) === nextView.zoom) return requestView();
    const previousTimeMs = zoomTimeMs;
    zoomTimeMs = performance.now();
    if (zoomTimeMs - previousTimeMs > 2 * ZOOM_DEBOUNCE_MS) return requestView();
    const timer = setTimeout(requestView, ZOOM_DEBOUNCE_MS);
    return () => clearTimeout(timer);
  });

  $effect(() => {
    void [tiles.revision, camera.viewport];
    const showsTiles = getTileScale(camera.current.zoom) !== undefined;
    const scene = { frame: camera.getImageRect(), comparison };
    const isComplete =
      (player?.isSettled ?? true) &&
      camera.current.zoom === camera.target.zoom &&
      (!view || tiles.coversRect(view, view.zoom));
    if (!isComplete) isFinal = false;
    const requestId = requestAnimationFrame(() => {
      if (!tiles.source) return;
      drawScene(canvas.getContext('2d')!, {
        ...scene,
        source: tiles.source.image,
        baseline: player?.baseline,
        layers: showsTiles ? tiles.layers : undefined,
      });
      isFinal = isComplete;
    });
    return () => cancelAnimationFrame(requestId);
  });
</script>

<canvas
  bind:this={canvas}
  tabindex="0"
  aria-label="{image.name}, upscaled. Arrow keys pan; plus and minus zoom; Page Down selects an annotation."
  aria-busy={!isFinal}
  onkeydown={(event) => panByKey(camera, event)}
  {@attach createDragAttachment(camera)}
></canvas>
{#if app.engineError && !isOutput}
  <span class="tag">Not sharpened: {app.engineError}</span>
{:else if !isFinal && !isOutput && !player?.isPlaying}
  <span class="tag working">Sharpening…</span>
{/if}

<style>
  canvas {
    position: absolute;
    width: 100%;
    height: 100%;
    outline-offset: -2px;
    cursor: var(--shape-cursor, var(--tool-cursor, grab));
    touch-action: none;
  }
  span {
    position: absolute;
    top: 12px;
    right: 12px;
    max-width: 70%;
    white-space: normal;
  }
  /* Work that is over in a moment needs no word. */
  .working {
    animation: appear 0.6s step-end;
  }
  @keyframes appear {
    from {
      opacity: 0;
    }
  }
</style>
