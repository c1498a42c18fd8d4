<!-- One screen's overlay. It loads while hidden, and shows itself once it has drawn the frozen frame. -->
<script lang="ts">
  import { onMount, tick } from 'svelte';
  import { createRectAtOrigin, getSize } from '../../electron/shared/geometry.ts';
  import { FRAME_CONNECTION_ID } from '../../electron/shared/ipc/capture-service.ts';
  import type { Raster } from '../../electron/shared/raster.ts';
  import { callMain } from '../shared/bridge.ts';
  import { getFramePixelRatio } from '../shared/frame-scale.ts';
  import { toImageData } from '../shared/image-data.ts';
  import { subscribeToPorts } from '../tiles/tile-port.ts';
  import { RegionSelection } from './region-selection.svelte.ts';
  import RegionSelector from './RegionSelector.svelte';

  let canvas: HTMLCanvasElement = $state()!;
  let selection: RegionSelection | undefined = $state();
  let screenCount = $state(1);
  let listsWindows = $state(true);
  let innerWidth = $state(1);

  const frame = $derived(selection?.frame ?? { width: 1, height: 1 });
  const pixelRatio = $derived(getFramePixelRatio(frame.width, innerWidth));

  function receiveFrame(): Promise<Raster> {
    return new Promise((resolve) =>
      subscribeToPorts(FRAME_CONNECTION_ID, (port) => {
        port.onmessage = ({ data }: MessageEvent<Raster>) => {
          port.close();
          resolve(data);
        };
      }),
    );
  }

  onMount(async () => {
    const [raster, options] = await Promise.all([receiveFrame(), callMain('connectOverlay')]);
    Object.assign(canvas, getSize(raster))
      .getContext('2d', { alpha: false })!
      .putImageData(toImageData(raster), 0, 0);
    const rect = createRectAtOrigin(raster);
    selection = new RegionSelection(
      getSize(rect),
      options.isAdjustable,
      (region, windowId) => void callMain('chooseRegion', region, windowId),
    );
    ({ screenCount, listsWindows } = options);
    await tick();
    await callMain('showWindow');
    selection.targets = [
      ...(await callMain('listWindowTargets')),
      { title: 'Whole screen', rect, hitRect: rect },
    ];
  });
</script>

<svelte:window bind:innerWidth />

<main aria-label="Frozen screen">
  <canvas
    bind:this={canvas}
    style:width="{frame.width / pixelRatio}px"
    style:height="{frame.height / pixelRatio}px"
  ></canvas>
  {#if selection}<RegionSelector
      {selection}
      {canvas}
      {pixelRatio}
      {screenCount}
      {listsWindows}
    />{/if}
</main>

<style>
  canvas {
    position: fixed;
    image-rendering: pixelated;
  }
</style>
