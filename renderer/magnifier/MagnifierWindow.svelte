<script lang="ts">
  import Minus from '@lucide/svelte/icons/minus';
  import Plus from '@lucide/svelte/icons/plus';
  import type { Point, Rect } from '../../electron/shared/geometry.ts';
  import { FILTER_LABELS } from '../../electron/shared/ipc/actions.ts';
  import {
    clampZoom,
    FILTERS,
    formatZoom,
    getCellSide,
    getNextValue,
    MAX_ZOOM,
    snapZoom,
    ZOOM_STEP,
  } from '../../electron/shared/magnifier.ts';
  import { moveViewOffObstacles } from '../../electron/shared/placement.ts';
  import { createView, getSourceRect } from '../../electron/shared/view.ts';
  import { callMain } from '../shared/bridge.ts';
  import { getKeyLetter } from '../shared/pointer-input.ts';
  import { MagnifierConnection } from './connection.svelte.ts';
  import { getZoomFactor } from './zoom-input.ts';
  import LiveView from './LiveView.svelte';
  import RegionPrompt from './RegionPrompt.svelte';
  import TargetChoice from './TargetChoice.svelte';

  const connection = new MagnifierConnection<'window'>();
  let contentBoxSizes: ResizeObserverSize[] | undefined = $state.raw();
  let liveView: LiveView;
  let isRaw = $state(false);
  /** Until the user zooms or pans, a region or a window is fitted and centred. */
  let userView: { zoom?: number; centre?: Point } = $derived((void connection.portCount, {}));

  const target = $derived(connection.state?.target);
  const area = $derived(target?.kind === 'window' ? connection.area : target?.area);
  const size = $derived(
    contentBoxSizes
      ? { width: contentBoxSizes[0].inlineSize, height: contentBoxSizes[0].blockSize }
      : { width: innerWidth, height: innerHeight },
  );
  const requestedZoom = $derived.by(() => {
    if (userView.zoom) return userView.zoom;
    if (!area || target?.kind === 'pointer') return connection.state?.zoom ?? 1;
    const fitZoom = Math.min(MAX_ZOOM, size.width / area.width, size.height / area.height);
    return Math.max(1, Math.floor(fitZoom * getCellSide(fitZoom))) / getCellSide(fitZoom);
  });
  const view = $derived.by(() => {
    if (!target || !area) return undefined;
    const zoom = snapZoom(requestedZoom);
    if (target.kind !== 'pointer') {
      return createView(
        area,
        zoom,
        size,
        userView.centre ?? { x: area.width / 2, y: area.height / 2 },
      );
    }
    return moveViewOffObstacles(createView(area, zoom, size, target.focus), target.obstacles);
  });
  const filter = $derived(connection.state?.live.filter ?? 'none');
  const sourceJson = $derived(
    view && JSON.stringify([getSourceRect(view), area, connection.portCount]),
  );

  $effect(() => {
    if (sourceJson) void callMain('setSourceRect', (JSON.parse(sourceJson) as Rect[])[0]);
  });

  const showZoom = (): void => liveView.showReadout(formatZoom(view?.zoom ?? 1));

  function showSize(): void {
    const [width, height] = [innerWidth, innerHeight].map((side) =>
      Math.round(side * devicePixelRatio),
    );
    if (view) liveView.showReadout(`${width} × ${height}`);
  }

  function resetView(): void {
    userView = {};
    showZoom();
  }

  function changeZoom(factor: number): void {
    if (factor === 1) return;
    userView = { ...userView, zoom: clampZoom(requestedZoom * factor) };
    showZoom();
  }

  function handlePointerMove({ buttons, movementX, movementY }: PointerEvent): void {
    if (buttons !== 1 || !view) return;
    const { x, y, width, height, zoom } = view;
    const [dx, dy] = [movementX * devicePixelRatio, movementY * devicePixelRatio];
    userView = {
      ...userView,
      centre: { x: (x + width / 2 - dx) / zoom, y: (y + height / 2 - dy) / zoom },
    };
  }

  function handleKeyDown(event: KeyboardEvent): void {
    if (event.target instanceof HTMLSelectElement) return;
    if (event.key === 'Escape') void callMain('closeMagnifier');
    else if (event.key === '0') resetView();
    else if (getKeyLetter(event) === 'P') isRaw = !isRaw;
    else if (getKeyLetter(event) === 'C')
      void callMain('setMagnifierFilter', getNextValue(FILTERS, filter));
    else changeZoom(getZoomFactor(event));
  }
</script>

<svelte:window
  onkeydown={handleKeyDown}
  onwheel={(event) => changeZoom(getZoomFactor(event))}
  onresize={showSize}
  onpointermove={handlePointerMove}
/>

<main bind:devicePixelContentBoxSize={contentBoxSizes}>
  <LiveView bind:this={liveView} {connection} {view} {isRaw} />
  {#if connection.state && !target}<RegionPrompt />{/if}
  {#if connection.isBlocked}<p class="tag" role="status">
      Move this window off the area that it shows
    </p>{/if}
  <div class="panel row">
    <TargetChoice {target} canFollowPointer={connection.state?.canFollowPointer ?? true} />
    <button class="quiet icon" aria-label="Zoom out" onclick={() => changeZoom(1 / ZOOM_STEP)}>
      <Minus />
    </button>
    <output class="figures" aria-label="Zoom">{formatZoom(view?.zoom ?? 1)}</output>
    <button class="quiet icon" aria-label="Zoom in" onclick={() => changeZoom(ZOOM_STEP)}>
      <Plus />
    </button>
    <button class="quiet" aria-pressed={isRaw} onclick={() => (isRaw = !isRaw)}>Raw</button>
    <select
      aria-label="Colour filter"
      bind:value={() => filter, (value) => callMain('setMagnifierFilter', value)}
    >
      {#each FILTERS as value (value)}<option {value}>{FILTER_LABELS[value]}</option>{/each}
    </select>
  </div>
</main>

<style>
  main {
    position: fixed;
    inset: 0;
    background: black;
  }
  p,
  div {
    position: absolute;
    inset: auto 0 10px;
    width: fit-content;
    margin: 0 auto;
  }
  p {
    inset: 10px 0 auto;
    visibility: visible;
    /* Moving the window leaves a trail for a moment, which needs no word. */
    animation: wait 0.4s step-end;
  }
  /* The audience sees the controls only while they are used. */
  div {
    flex-wrap: wrap;
    justify-content: center;
    padding: 4px;
    opacity: 0;
  }
  main:hover div,
  div:has(:global(:focus-visible)) {
    opacity: 1;
  }
  @keyframes wait {
    from {
      visibility: hidden;
    }
  }
</style>
