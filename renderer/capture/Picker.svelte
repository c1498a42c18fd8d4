<script lang="ts">
  import AppWindow from '@lucide/svelte/icons/app-window';
  import Monitor from '@lucide/svelte/icons/monitor';
  import type { CaptureSource } from '../../electron/shared/ipc/app-state.ts';
  import { app } from '../shared/app.svelte.ts';
  import { callMain } from '../shared/bridge.ts';
  import { ARROW_DIRECTIONS } from '../shared/pointer-input.ts';
  import Dialog from '../shared/Dialog.svelte';

  interface Props {
    sources: CaptureSource[];
  }
  const { sources }: Props = $props();

  const COLUMN_COUNT = 3;
  const buttons: HTMLButtonElement[] = $state([]);

  function moveFocus({ key }: KeyboardEvent, index: number): void {
    const direction = ARROW_DIRECTIONS[key];
    if (direction) buttons[index + direction.x + direction.y * COLUMN_COUNT]?.focus();
  }
</script>

<Dialog title="Choose a window or screen" width={760} onclose={() => callMain('closePicker')}>
  <div style:grid-template-columns="repeat({COLUMN_COUNT}, minmax(0, 1fr))">
    {#each sources as { kind, id, title, thumbnail }, index (kind + id)}
      {const Icon = $derived(kind === 'screen' ? Monitor : AppWindow)}
      <button
        bind:this={buttons[index]}
        class="quiet"
        {title}
        onclick={() => callMain('captureSource', kind, id)}
        onkeydown={(event) => moveFocus(event, index)}
      >
        <span class="frame muted">
          {#if thumbnail}<img src={thumbnail} alt="" />{:else}<Icon />{/if}
        </span>
        <span class="row"><Icon /><span class="title">{title}</span></span>
      </button>
    {/each}
  </div>
  {#if app.platform === 'wayland'}
    <p class="muted">
      Wayland doesn't list most windows. Capture a region around the one you want.
    </p>
  {:else if sources.every(({ kind }) => kind === 'screen')}
    <p class="muted">No other window is open. Minimised ones can't be captured.</p>
  {/if}
</Dialog>

<style>
  div {
    display: grid;
    gap: 6px;
    margin: 0 -8px -6px;
  }
  button {
    flex-direction: column;
    align-items: stretch;
    height: auto;
    padding: 8px;
  }
  .frame {
    display: flex;
    align-items: center;
    justify-content: center;
    height: 140px;
    padding: 6px;
    border-radius: 6px;
    background: var(--stage);
  }
  img {
    max-width: 100%;
    max-height: 100%;
  }
  .title {
    overflow: hidden;
    text-overflow: ellipsis;
  }
  p {
    margin: 16px 0 0;
  }
</style>
