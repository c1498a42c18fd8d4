<!-- A document's annotations and shadow. They have their own canvas, so that a drag doesn't redraw the image. -->
<script lang="ts">
  import type { Overlay } from '../../electron/shared/figure.ts';
  import { createRectAtOrigin, type Size } from '../../electron/shared/geometry.ts';
  import type { Edits } from '../../electron/shared/ipc/edits-schema.ts';
  import { drawOverlay, getFigureRect } from '../annotations/draw-overlay.ts';
  import type { Camera } from './camera.svelte.ts';

  interface Props {
    camera: Camera;
    imageSize: Size;
    edits: Edits;
  }
  const { camera, imageSize, edits }: Props = $props();

  const overlay: Overlay = $derived({
    ...edits,
    sourceRect: edits.crop ?? createRectAtOrigin(imageSize),
    imageRect: camera.getImageRect(),
  });

  function scheduleDrawing(canvas: HTMLCanvasElement): () => void {
    const [scene, { width, height }] = [overlay, camera.viewport];
    const requestId = requestAnimationFrame(() => {
      if (canvas.width !== width || canvas.height !== height)
        Object.assign(canvas, { width, height });
      const [context, figureRect] = [canvas.getContext('2d')!, getFigureRect(scene)];
      context.reset();
      context.rect(figureRect.x, figureRect.y, figureRect.width, figureRect.height);
      context.clip();
      drawOverlay(context, scene);
    });
    return () => cancelAnimationFrame(requestId);
  }
</script>

{#if edits.shapes.length > 0 || edits.padding}
  <canvas aria-hidden="true" {@attach scheduleDrawing}></canvas>
{/if}

<style>
  canvas {
    position: absolute;
    width: 100%;
    height: 100%;
    pointer-events: none;
  }
</style>
