<!-- Takes the pointer and the keys over a frozen screen, and draws the selection. -->
<script lang="ts">
  import type { Point } from '../../electron/shared/geometry.ts';
  import { callMain } from '../shared/bridge.ts';
  import { getArrowKeyOffset, getPositionStyle } from '../shared/pointer-input.ts';
  import { HANDLES } from './region-geometry.ts';
  import type { RegionSelection } from './region-selection.svelte.ts';
  import Loupe from './Loupe.svelte';
  import RegionBox from './RegionBox.svelte';

  interface Props {
    selection: RegionSelection;
    canvas: HTMLCanvasElement;
    /** Physical pixels per logical pixel. */
    pixelRatio: number;
    screenCount: number;
    listsWindows: boolean;
  }
  const { selection, canvas, pixelRatio, screenCount, listsWindows }: Props = $props();

  const { frame, crosshair, anchor, box, drawnRect, highlightedTarget } = $derived(selection);
  /** The loupe would cover a box's buttons, so it then shows only while the box is being changed. */
  let isAdjustingByKey = $state(false);

  const hints = $derived(
    box
      ? ['Arrow keys move, and resize with Alt', 'Enter captures']
      : [
          `Drag over a region, or click ${listsWindows ? 'a window' : 'for the whole screen'}`,
          listsWindows && 'Tab selects a window',
          'Arrow keys and Enter mark corners',
          screenCount > 1 && 'F6 changes screen',
        ],
  );

  /** With several screens, only one has a box, and that one keeps the keyboard focus. */
  const otherScreens = new BroadcastChannel('region');
  let hasBoxElsewhere = false;
  otherScreens.onmessage = () => {
    hasBoxElsewhere = true;
    selection.box = undefined;
  };
  const hasBox = $derived(box !== undefined);
  $effect(() => {
    if (!hasBox) return;
    hasBoxElsewhere = false;
    otherScreens.postMessage('box');
  });

  function getCorner({ clientX, clientY }: PointerEvent): Point {
    // The pointer can't pass the last pixel, so that pixel represents the far edge.
    const toCorner = (logical: number, length: number): number => {
      const physical = Math.max(0, Math.round(logical * pixelRatio));
      return physical >= length - Math.ceil(pixelRatio) ? length : physical;
    };
    return { x: toCorner(clientX, frame.width), y: toCorner(clientY, frame.height) };
  }

  function handlePointerMove(event: PointerEvent): void {
    if (event.movementX || event.movementY) isAdjustingByKey = false;
    selection.movePointer(getCorner(event));
  }

  function handlePointerDown(event: PointerEvent): void {
    if (event.button !== 0) return void callMain('cancelCapture');
    const target = event.target as HTMLElement;
    if (target.closest('button')) return;
    const { grip } = target.dataset;
    selection.pressPointer(getCorner(event), grip === 'box' ? grip : HANDLES[Number(grip)]);
  }

  function handlePointerUp(event: PointerEvent): void {
    selection.movePointer(getCorner(event));
    selection.releasePointer();
  }

  function handleKeyDown(event: KeyboardEvent): void {
    const { key, repeat, shiftKey, altKey, ctrlKey, target } = event;
    const offset = getArrowKeyOffset(event);
    if (key === 'Escape') void callMain('cancelCapture');
    else if (key === 'F6') void callMain('focusNextScreen');
    else if (offset) {
      isAdjustingByKey = true;
      selection.moveByKey(offset, altKey || ctrlKey);
    } else if (key === 'Tab' && !box) {
      event.preventDefault();
      selection.selectNextTarget(shiftKey ? -1 : 1);
    } else if (
      (key === 'Enter' || key === ' ') &&
      !repeat &&
      !(target instanceof HTMLButtonElement)
    )
      selection.confirmByKey();
  }
</script>

<svelte:window
  onkeydown={handleKeyDown}
  onpointermove={handlePointerMove}
  onpointerdown={handlePointerDown}
  onpointerup={handlePointerUp}
/>
<!-- With several screens, the keys go to the one that the pointer is on. -->
<svelte:body
  onpointerenter={() => hasBoxElsewhere || callMain('showWindow')}
  onpointerleave={() => selection.removePointer()}
/>

<div class="overlay" role="application" aria-label="Select a region or a window">
  {#if drawnRect ?? box}
    <div class="region" style={getPositionStyle((drawnRect ?? box)!, pixelRatio)}></div>
  {:else}
    {#if !highlightedTarget || highlightedTarget === selection.targets.at(-1)}<div
        class="backdrop"
      ></div>{/if}
    {#if highlightedTarget}
      {const { title, rect } = $derived(highlightedTarget)}
      <div class="target" style={getPositionStyle(rect, pixelRatio)}>
        <output class="tag row" aria-label="Window">
          <span class="title">{title}</span><span class="figures">
            · {rect.width} × {rect.height}
          </span>
        </output>
      </div>
    {/if}
    {#if crosshair}
      <div class="line horizontal" style:top="{crosshair.y / pixelRatio}px"></div>
      <div class="line vertical" style:left="{crosshair.x / pixelRatio}px"></div>
    {/if}
  {/if}
  {#if !drawnRect}
    <p class="tag">
      {hints.filter(Boolean).join(' · ')} · Esc cancels
    </p>
  {/if}
  {#if box}<RegionBox {box} {frame} {pixelRatio} onconfirm={() => selection.confirmByKey()} />{/if}
  {#if crosshair && (!box || selection.isPressed || isAdjustingByKey)}
    <Loupe
      {canvas}
      {pixelRatio}
      centre={crosshair}
      origin={anchor ?? (box && { x: box.x + box.width / 2, y: box.y + box.height / 2 })}
      caption={drawnRect
        ? `${drawnRect.width} × ${drawnRect.height}`
        : `${crosshair.x}, ${crosshair.y}`}
    />
  {/if}
</div>

<style>
  .overlay {
    position: fixed;
    inset: 0;
    cursor: crosshair;
    touch-action: none;

    > * {
      position: absolute;
    }
  }
  .backdrop {
    inset: 0;
    background: #0a0c1233;
  }
  .region {
    box-shadow:
      0 0 0 1px white,
      0 0 0 2px var(--selection);
    outline: 100vmax solid #0a0c1280;
    outline-offset: 2px;
  }
  .target {
    display: flex;
    align-items: end;
    padding: 8px;
    box-shadow: inset 0 0 0 3px var(--selection);
    outline: 100vmax solid #0a0c1259;
  }
  output {
    flex: none;
    max-width: 360px;
  }
  .title {
    overflow: hidden;
    text-overflow: ellipsis;
  }
  .line {
    background: var(--selection);
  }
  .horizontal {
    width: 100%;
    height: 1px;
  }
  .vertical {
    width: 1px;
    height: 100%;
  }
  p {
    inset: 16px 16px auto;
    width: fit-content;
    margin: auto;
    padding: 8px 16px;
    text-align: center;
    white-space: normal;
  }
</style>
