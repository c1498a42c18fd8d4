<script lang="ts">
  import { clampNumber } from '../../electron/shared/geometry.ts';
  import { ARROW_DIRECTIONS } from '../shared/pointer-input.ts';
  import ChevronsLeftRight from '@lucide/svelte/icons/chevrons-left-right';

  interface Props {
    /** From 0 at the viewer's left edge to 1 at its right. */
    fraction: number;
    baselineLabel: string;
  }
  let { fraction = $bindable(), baselineLabel }: Props = $props();

  const KEY_STEP = 0.02;
  let handle: HTMLElement;
  const setFraction = (value: number): void => void (fraction = clampNumber(value, 0, 1));

  function handlePointerMove({ pointerId, clientX }: PointerEvent): void {
    const { left, width } = handle.parentElement!.getBoundingClientRect();
    if (handle.hasPointerCapture(pointerId)) setFraction((clientX - left) / width);
  }
</script>

<div
  bind:this={handle}
  role="slider"
  tabindex="0"
  aria-label="Split"
  aria-valuenow={Math.round(fraction * 100)}
  style:left="{fraction * 100}%"
  onpointerdown={({ pointerId }) => handle.setPointerCapture(pointerId)}
  onpointermove={handlePointerMove}
  onkeydown={({ key }) => setFraction(fraction + KEY_STEP * (ARROW_DIRECTIONS[key]?.x ?? 0))}
>
  <span class="tag before">{baselineLabel}</span>
  <span class="tag after">Crispen</span>
  <span class="knob"><ChevronsLeftRight /></span>
</div>

<style>
  div {
    position: absolute;
    width: 20px;
    height: 100%;
    margin-left: -10px;
    outline: none;
    background: linear-gradient(var(--accent) 0 0) center / 2px 100% no-repeat;
    cursor: ew-resize;
    touch-action: none;
  }
  span {
    position: absolute;
    top: 12px;
  }
  .before {
    right: 100%;
  }
  .after {
    left: 100%;
  }
  .knob {
    top: 50%;
    left: 50%;
    display: grid;
    place-items: center;
    width: 34px;
    height: 34px;
    border: 2px solid white;
    border-radius: 50%;
    background: var(--accent);
    box-shadow: var(--shadow);
    color: white;
    translate: -50% -50%;
  }
  div:focus-visible .knob {
    outline: 2px solid var(--accent-text);
  }
</style>
