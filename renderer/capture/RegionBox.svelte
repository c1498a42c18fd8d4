<!-- The handles, size and buttons of a region that can be adjusted. -->
<script lang="ts">
  import { clampNumber, type Rect, type Size } from '../../electron/shared/geometry.ts';
  import { callMain } from '../shared/bridge.ts';
  import { getPositionStyle } from '../shared/pointer-input.ts';
  import { HANDLES } from './region-geometry.ts';

  interface Props {
    box: Rect;
    frame: Size;
    pixelRatio: number;
    onconfirm: () => void;
  }
  const { box, frame, pixelRatio, onconfirm }: Props = $props();

  /** In logical pixels. */
  const GAP = 14;
  const CURSORS = ['nwse', 'ns', 'nesw', 'ew', 'ew', 'nesw', 'ns', 'nwse'];

  let barWidth = $state(0);
  let barHeight = $state(0);
  const barLeft = $derived(
    clampNumber(
      (box.x + box.width / 2) / pixelRatio - barWidth / 2,
      GAP,
      frame.width / pixelRatio - barWidth - GAP,
    ),
  );
  /** Below the box, or above it, or else inside its bottom edge. */
  const barTop = $derived.by(() => {
    const [top, bottom] = [box.y / pixelRatio, (box.y + box.height) / pixelRatio];
    if (bottom + GAP + barHeight <= frame.height / pixelRatio) return bottom + GAP;
    return (top >= GAP + barHeight ? top : bottom) - GAP - barHeight;
  });
</script>

<div
  class="box"
  role="presentation"
  data-grip="box"
  style={getPositionStyle(box, pixelRatio)}
  ondblclick={onconfirm}
>
  {#each HANDLES as { x, y }, index (index)}
    <div
      class="handle"
      data-grip={index}
      style:left="{x * 100}%"
      style:top="{y * 100}%"
      style:cursor="{CURSORS[index]}-resize"
    ></div>
  {/each}
</div>
<div
  class="bar panel row"
  bind:offsetWidth={barWidth}
  bind:offsetHeight={barHeight}
  style:left="{barLeft}px"
  style:top="{barTop}px"
>
  <output class="figures" aria-label="Size">{box.width} × {box.height}</output>
  <button class="primary" onclick={onconfirm}>Capture</button>
  <button class="quiet" onclick={() => callMain('cancelCapture')}>Cancel</button>
</div>

<style>
  div {
    position: absolute;
  }
  .box {
    cursor: move;
  }
  /* The transparent border enlarges the area that takes the pointer. */
  .handle {
    width: 20px;
    height: 20px;
    border: 4px solid transparent;
    border-radius: 50%;
    background: white padding-box;
    box-shadow: inset 0 0 0 2px var(--selection);
    translate: -50% -50%;
  }
  .bar {
    padding: 4px 4px 4px 12px;
    cursor: default;
  }
  output {
    margin-right: 6px;
  }
</style>
