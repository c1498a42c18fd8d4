<script lang="ts">
  import Pause from '@lucide/svelte/icons/pause';
  import Play from '@lucide/svelte/icons/play';
  import RotateCw from '@lucide/svelte/icons/rotate-cw';
  import type { BatchAction, BatchSummary } from '../../electron/shared/ipc/batch-state.ts';
  import { callMain } from '../shared/bridge.ts';
  import { describeBatch } from './describe-batch.ts';
  import BatchOptions from './BatchOptions.svelte';
  import BatchList from './BatchList.svelte';

  interface Props {
    batch: BatchSummary;
  }
  const { batch }: Props = $props();

  const { phase, counts } = $derived(batch);
  const isStarted = $derived(phase === 'running' || phase === 'paused');
  let isFilterOn = $state(false);
  const onlyFailed = $derived(isFilterOn && counts.failed > 0);
  const mainButton = $derived.by(() => {
    if (phase === 'running') return { action: 'pause', label: 'Pause', Icon: Pause } as const;
    if (phase === 'finished') return { action: 'retry', label: 'Retry', Icon: RotateCw } as const;
    return { action: 'start', label: phase === 'paused' ? 'Resume' : 'Start', Icon: Play } as const;
  });
  const applyAction = (action: BatchAction) => callMain('applyBatchAction', action);
</script>

<section aria-label="Batch">
  <header class="row">
    <div class="spacer">
      <h1>{batch.title}</h1>
      <output
        id="batch-status"
        class={['figures', batch.planError ? 'error-text' : 'muted']}
        aria-label="Progress"
      >
        {describeBatch(batch)}
      </output>
    </div>
    {#if counts.failed > 0}
      <button
        class="quiet error-text"
        aria-pressed={onlyFailed}
        onclick={() => (isFilterOn = !onlyFailed)}
      >
        {counts.failed.toLocaleString('en')} failed
      </button>
    {/if}
    <button onclick={() => applyAction(isStarted ? 'cancel' : 'clear')}>
      {isStarted ? 'Cancel' : 'Close'}
    </button>
    {#if !isStarted && phase !== 'finished'}
      <button
        title="Find the outputs that are missing or out of date, and write nothing"
        aria-disabled={phase !== 'ready'}
        disabled={phase === 'planning' || counts.waiting === 0}
        onclick={() => applyAction('check')}
      >
        Check
      </button>
    {/if}
    <!-- One element for every phase, so that it keeps the keyboard focus. -->
    {#if phase !== 'finished' || counts.failed + counts.cancelled > 0}
      <button
        class={{ primary: phase !== 'running' }}
        disabled={phase === 'planning' ||
          phase === 'checking' ||
          (phase === 'ready' && counts.waiting === 0)}
        onclick={() => applyAction(mainButton.action)}
      >
        <mainButton.Icon />{mainButton.label}
      </button>
    {/if}
  </header>
  <progress aria-label="Finished" value={phase === 'ready' ? 0 : batch.progress}></progress>
  {#key onlyFailed}<BatchList {batch} {onlyFailed} />{/key}
  <BatchOptions {batch} disabled={isStarted} />
</section>

<style>
  section {
    display: grid;
    grid-template: auto auto minmax(0, 1fr) auto / minmax(0, 1fr);
    height: 100%;
    background: var(--surface);
  }
  header {
    padding: 12px 16px;

    div {
      min-width: 0;
    }
  }
  h1 {
    margin: 0;
    overflow: hidden;
    font-size: 17px;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  output {
    display: block;
    white-space: normal;

    &::first-letter {
      text-transform: uppercase;
    }
  }
  .primary {
    padding: 0 16px;
  }
  progress {
    width: 100%;
    height: 3px;
    appearance: none;

    &::-webkit-progress-bar {
      background: var(--line);
    }
    &::-webkit-progress-value {
      background: var(--accent);
    }
  }
</style>
