<script lang="ts">
  import type { Point, Size } from '../../electron/shared/geometry.ts';

  interface Props {
    canvas: HTMLCanvasElement;
    pixelRatio: number;
    /** The corner between pixels that the crosshair marks. */
    centre: Point;
    /** The loupe is on the side of centre that is away from this point, if it fits there. */
    origin?: Point;
    caption: string;
  }
  const { canvas, pixelRatio, centre, origin, caption }: Props = $props();

  /** In the frame's pixels. */
  const SIDE = 16;
  /** In logical pixels. */
  const [SIZE, GAP] = [{ width: 132, height: 164 }, 20];

  function drawLoupe(loupe: HTMLCanvasElement): void {
    const context = loupe.getContext('2d')!;
    context.clearRect(0, 0, SIDE, SIDE);
    context.drawImage(canvas, SIDE / 2 - centre.x, SIDE / 2 - centre.y);
  }

  function getOffset(axis: keyof Point, side: keyof Size): string {
    const position = centre[axis] / pixelRatio;
    const [before, after] = [position - GAP - SIZE[side], position + GAP];
    const prefersBefore = centre[axis] < (origin?.[axis] ?? 0) && before >= 0;
    return `${prefersBefore || after + SIZE[side] > canvas[side] / pixelRatio ? before : after}px`;
  }
</script>

<div class="loupe" style:left={getOffset('x', 'width')} style:top={getOffset('y', 'height')}>
  <div class="glass"><canvas width={SIDE} height={SIDE} {@attach drawLoupe}></canvas></div>
  <output class="tag figures">{caption}</output>
</div>

<style>
  .loupe {
    position: absolute;
    pointer-events: none;
  }
  .glass {
    position: relative;
    margin-bottom: 6px;
    overflow: hidden;
    border: 2px solid white;
    border-radius: 12px;
    background: #111318;
    box-shadow:
      0 0 0 1px #0008,
      0 4px 16px #0006;

    &::after {
      position: absolute;
      inset: 0;
      background:
        linear-gradient(var(--selection) 0 0) center / 100% 2px no-repeat,
        linear-gradient(var(--selection) 0 0) center / 2px 100% no-repeat;
      content: '';
    }
  }
  canvas {
    display: block;
    width: 128px;
    image-rendering: pixelated;
  }
  output {
    display: block;
    text-align: center;
  }
</style>
