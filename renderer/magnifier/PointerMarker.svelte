<!-- The pointer in a magnified view. It is a vector, since no capture of the screen contains the real one. -->
<script lang="ts">
  import type { Point } from '../../electron/shared/geometry.ts';
  import type { LiveState } from '../../electron/shared/ipc/magnifier-service.ts';
  import type { View } from '../../electron/shared/view.ts';

  interface Props {
    view: View;
    pointer: Point;
    live: LiveState;
  }
  const { view, pointer, live }: Props = $props();

  /** A larger arrow would hide much of the view. */
  const MAX_SCALE = 4;

  const getOffset = (axis: keyof Point): string =>
    `${Math.round((pointer[axis] + 0.5) * view.zoom - view[axis]) / devicePixelRatio}px`;
  const scale = $derived(Math.min(view.zoom, MAX_SCALE));
  const clickCount = $derived(live.clickCount);
  /** Clicks from before the pointer entered the view have no ripple. */
  // svelte-ignore state_referenced_locally
  let finishedClickCount = $state(clickCount);
</script>

<div
  style:translate="{getOffset('x')}
  {getOffset('y')}"
  style:--unit="{scale}px"
  aria-hidden="true"
>
  {#if live.pointerStyle === 'highlighted'}<span class="highlight"></span>{/if}
  {#key clickCount}
    {#if clickCount > finishedClickCount}
      <span class="ripple" onanimationend={() => (finishedClickCount = clickCount)}></span>
    {/if}
  {/key}
  {#if live.pointerStyle !== 'hidden'}
    <svg viewBox="-1 -1 14 20"><path d="M0 0v15.5l3.8-3.5 2.5 5.8 2.6-1.1-2.5-5.7h5z" /></svg>
  {/if}
</div>

<style>
  div {
    position: absolute;
    top: 0;
    left: 0;
    pointer-events: none;
  }
  svg {
    position: absolute;
    top: calc(-1 * var(--unit));
    left: calc(-1 * var(--unit));
    width: calc(14 * var(--unit));
    stroke: white;
    stroke-linejoin: round;
  }
  span {
    position: absolute;
    inset: calc(-20 * var(--unit));
    border-radius: 50%;
  }
  .highlight {
    border: var(--unit) solid #b87400;
    background: #ffd60a4d;
  }
  .ripple {
    border: calc(2 * var(--unit)) solid #e5202e;
    animation: ripple 0.5s ease-out;

    @media (prefers-reduced-motion) {
      animation-name: fade;
    }
  }
  @keyframes ripple {
    from {
      scale: 0.2;
    }
    60% {
      opacity: 1;
    }
    to {
      opacity: 0;
    }
  }
  @keyframes fade {
    to {
      opacity: 0;
    }
  }
</style>
