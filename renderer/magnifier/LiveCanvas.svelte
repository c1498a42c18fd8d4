<!-- Draws a view at most once a frame, and only when the view or its pixels have changed. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import type { MagnifierState } from '../../electron/shared/ipc/magnifier-service.ts';
  import type { View } from '../../electron/shared/view.ts';
  import { callMain } from '../shared/bridge.ts';
  import type { MagnifierConnection } from './connection.svelte.ts';
  import { LiveDrawing, SOFTWARE_CANVAS } from './live-drawing.ts';

  interface Props {
    connection: MagnifierConnection<MagnifierState['mode']>;
    view: View | undefined;
    /** The view at the end of an animation. Tiles are requested for this one. */
    targetView?: View;
    isRaw: boolean;
    drawOverlay?: (context: CanvasRenderingContext2D, view: View) => void;
    onframe?: (context: CanvasRenderingContext2D, isFinal: boolean) => void;
  }
  const { connection, view, targetView, isRaw, drawOverlay, onframe }: Props = $props();

  const { tiles } = untrack(() => connection);
  const drawing = new LiveDrawing(tiles);
  let canvas: HTMLCanvasElement;
  let frameRequestId = 0;
  let isShown = false;
  let pixelRatio = 0;

  function drawFrame(): void {
    frameRequestId = 0;
    if (!view || !drawing.canDrawView(view)) return;
    const { x, y, width, height, zoom } = view;
    if (canvas.width !== width || canvas.height !== height || pixelRatio !== devicePixelRatio) {
      pixelRatio = devicePixelRatio;
      Object.assign(canvas, { width, height });
      Object.assign(canvas.style, {
        width: `${width / pixelRatio}px`,
        height: `${height / pixelRatio}px`,
      });
    }
    const context = canvas.getContext('2d', SOFTWARE_CANVAS)!;
    const isFinal = drawing.drawView(context, view, isRaw) && zoom === (targetView ?? view).zoom;
    drawOverlay?.(context, view);
    canvas.ariaBusy = String(!isFinal);
    canvas.dataset.frame = [x, y, zoom, tiles.source!.index].join();
    canvas.dataset.refinement = drawing.isRefined ? (drawing.isFading ? 'fading' : 'done') : 'none';
    onframe?.(context, isFinal);
    if (drawing.isFading) frameRequestId = requestAnimationFrame(drawFrame);
  }

  $effect(() => {
    const requestedView = targetView ?? view;
    if (requestedView) tiles.requestView(requestedView);
  });

  $effect(() => {
    void [view, isRaw, drawOverlay, tiles.revision];
    if (isShown) frameRequestId ||= requestAnimationFrame(drawFrame);
    // A hidden window gets no animation frames.
    else if (tiles.isBlocked || (view && drawing.canDrawView(view))) {
      isShown = true;
      drawFrame();
      void callMain('showWindow');
    }
  });
</script>

<canvas bind:this={canvas} aria-label="The screen, magnified" aria-busy="true"></canvas>

<style>
  canvas {
    position: absolute;
    top: 0;
    left: 0;
  }
</style>
