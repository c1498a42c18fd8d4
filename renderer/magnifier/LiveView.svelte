<!-- A live mode's view, with its colour filter, its pointer and its readout. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import type { Point } from '../../electron/shared/geometry.ts';
  import { getSourceRect, type View } from '../../electron/shared/view.ts';
  import { detectBackground, getCssFilter, type Background } from './colour-filters.ts';
  import type { MagnifierConnection } from './connection.svelte.ts';
  import LiveCanvas from './LiveCanvas.svelte';
  import PointerMarker from './PointerMarker.svelte';

  interface Props {
    connection: MagnifierConnection<'lens' | 'dock' | 'window'>;
    view: View | undefined;
    isRaw: boolean;
  }
  const { connection, view, isRaw }: Props = $props();

  const READOUT_MS = 1200;

  const live = $derived(connection.state?.live);
  const readoutId = $derived(live?.readout?.id);
  /** The pointer moves only with a drawn frame, so that it stays on what it points at. */
  let drawn: { view: View; pointer?: Point } | undefined = $state.raw();
  let background: Background = $state('light');
  let readout: { text: string } | undefined = $derived(
    readoutId === undefined ? undefined : { text: untrack(() => live!.readout!.text) },
  );

  export function showReadout(text: string): void {
    readout = { text };
  }

  $effect(() => {
    const timer = readout && setTimeout(() => (readout = undefined), READOUT_MS);
    return () => clearTimeout(timer);
  });

  function handleFrame(): void {
    drawn = { view: view!, pointer: live?.pointer };
    if (live?.filter === 'highContrast')
      background = detectBackground(connection.tiles.source!, getSourceRect(view!), background);
  }
</script>

<div class="view">
  <div class="view" style:filter={live && getCssFilter(live.filter, background)}>
    <LiveCanvas {connection} {view} {isRaw} onframe={handleFrame} />
  </div>
  {#if live && drawn?.pointer}<PointerMarker
      view={drawn.view}
      pointer={drawn.pointer}
      {live}
    />{/if}
  <div role="status">
    {#if readout}<p class="tag figures">{readout.text}</p>{/if}
  </div>
</div>

<style>
  .view {
    position: absolute;
    inset: 0;
    overflow: clip;
  }
  p {
    position: absolute;
    inset: 12% 0 auto;
    width: fit-content;
    margin: 0 auto;
    outline: 1px solid #ffffff80;
    font-size: 20px;
    font-weight: 600;
  }
</style>
