<!-- The part to keep, in the image's pixels. -->
<script lang="ts">
  import { clampNumber, type Point, type Rect, type Size } from '../../electron/shared/geometry.ts';
  import {
    createRectFromCorners,
    getArrowKeyOffset,
    getPhysicalPoint,
    getPositionStyle,
  } from '../shared/pointer-input.ts';
  import type { Camera } from './camera.svelte.ts';

  interface Props {
    rect: Rect;
    imageSize: Size;
    camera: Camera;
    onconfirm: () => void;
  }
  let { rect = $bindable(), imageSize, camera, onconfirm }: Props = $props();

  const CORNERS = [
    [0, 0],
    [1, 0],
    [0, 1],
    [1, 1],
  ];

  let surface: HTMLElement;
  /** Gives the rectangle for the pointer's position, during a drag. */
  let getDraggedRect: ((pointer: Point) => Rect) | undefined;
  const screenRect = $derived.by(() => {
    const { x, y, zoom } = camera.current;
    return {
      x: x + rect.x * zoom,
      y: y + rect.y * zoom,
      width: rect.width * zoom,
      height: rect.height * zoom,
    };
  });
  const getPointerCorner = (event: PointerEvent): Point =>
    camera.getNearestCorner(getPhysicalPoint(event, surface));

  $effect(() => surface.focus());

  function moveRect(startRect: Rect, offset: Point): Rect {
    const x = clampNumber(startRect.x + offset.x, 0, imageSize.width - startRect.width);
    return {
      ...startRect,
      x,
      y: clampNumber(startRect.y + offset.y, 0, imageSize.height - startRect.height),
    };
  }

  function handlePointerDown(event: PointerEvent): void {
    const [startCorner, startRect] = [getPointerCorner(event), rect];
    const { grip } = (event.target as HTMLElement).dataset;
    const corner = grip ? CORNERS[Number(grip)] : undefined;
    const anchor = corner
      ? {
          x: startRect.x + startRect.width * (1 - corner[0]),
          y: startRect.y + startRect.height * (1 - corner[1]),
        }
      : startCorner;
    getDraggedRect =
      grip === 'box'
        ? (pointer) =>
            moveRect(startRect, { x: pointer.x - startCorner.x, y: pointer.y - startCorner.y })
        : (pointer) => createRectFromCorners(anchor, pointer);
    surface.setPointerCapture(event.pointerId);
  }

  function handlePointerMove(event: PointerEvent): void {
    const next = getDraggedRect?.(getPointerCorner(event));
    if (next?.width && next.height) rect = next;
  }

  function handleKeyDown(event: KeyboardEvent): void {
    if (event.key === 'Enter') onconfirm();
    const offset = getArrowKeyOffset(event);
    if (!offset) return;
    const width = clampNumber(rect.width + offset.x, 1, imageSize.width - rect.x);
    const height = clampNumber(rect.height + offset.y, 1, imageSize.height - rect.y);
    rect = event.altKey ? { ...rect, width, height } : moveRect(rect, offset);
  }
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex, a11y_no_noninteractive_element_interactions -->
<div
  bind:this={surface}
  class="surface"
  role="application"
  tabindex="0"
  aria-label="Crop selection"
  onpointerdown={handlePointerDown}
  onpointermove={handlePointerMove}
  onlostpointercapture={() => (getDraggedRect = undefined)}
  onkeydown={handleKeyDown}
>
  <div class="box" data-grip="box" style={getPositionStyle(screenRect)}>
    {#each CORNERS as [x, y], index (index)}
      <div
        class="corner"
        data-grip={index}
        style:left="{x * 100}%"
        style:top="{y * 100}%"
        style:cursor={x === y ? 'nwse-resize' : 'nesw-resize'}
      ></div>
    {/each}
  </div>
  <span class="tag">Drag to select · Arrow keys move, and resize with Alt · Enter crops</span>
</div>

<style>
  div,
  span {
    position: absolute;
  }
  .surface {
    inset: 0;
    outline: none;
    cursor: crosshair;
    touch-action: none;
  }
  .box {
    box-shadow:
      0 0 0 1px white,
      0 0 0 2px var(--accent),
      0 0 0 1000vmax #0a0c1280;
    cursor: move;
  }
  .corner {
    width: 14px;
    height: 14px;
    border: 2px solid var(--accent);
    border-radius: 50%;
    background: white;
    translate: -50% -50%;
  }
  span {
    top: 12px;
    left: 50%;
    translate: -50%;
  }
</style>
