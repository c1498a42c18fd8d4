<script lang="ts">
  import Eye from '@lucide/svelte/icons/eye';
  import FolderSearch from '@lucide/svelte/icons/folder-search';
  import type { BatchRow } from '../../electron/shared/ipc/batch-state.ts';
  import {
    formatByteChange,
    formatByteCount,
    formatVideoRate,
  } from '../../electron/shared/units.ts';
  import { callMain } from '../shared/bridge.ts';
  import { CHECK_LABELS } from './describe-batch.ts';

  interface Props {
    row: BatchRow;
  }
  const { row }: Props = $props();

  const STATUS_LABELS = {
    waiting: '',
    converted: 'Done',
    current: 'Up to date',
    failed: 'Failed',
    skipped: 'Skipped',
    cancelled: 'Cancelled',
  };
  const { id, name, status, detail, progress, outputState, inputBytes, outputBytes, rate } =
    $derived(row);
  const hasOutput = $derived(status === 'converted' || status === 'current');
</script>

<span class="thumbnail">
  {#await callMain('getBatchThumbnail', id) then url}
    {#if url}<img src={url} alt="" />{/if}
  {/await}
</span>
<span class="text spacer">
  <bdi title={name}>{name}</bdi>
  <small class={status === 'failed' ? 'error-text' : 'muted'} title={detail}>{detail}</small>
</span>
<span class="figures muted">
  {#if status === 'working' && rate}
    {formatVideoRate(rate)}
  {:else if inputBytes !== undefined}
    {outputBytes ? formatByteChange(inputBytes, outputBytes) : formatByteCount(inputBytes)}
  {/if}
</span>
{#if status === 'working'}
  <progress class="status" value={progress} aria-label="Working"></progress>
{:else}
  <span class={['status', 'muted', status]}>
    {status === 'waiting' && outputState ? CHECK_LABELS[outputState] : STATUS_LABELS[status]}
  </span>
{/if}
<span class="row">
  <button
    class="quiet icon"
    aria-label="View"
    title="Compare the output with its source"
    disabled={!hasOutput}
    onclick={() => callMain('openBatchRow', id)}
  >
    <Eye />
  </button>
  <button
    class="quiet icon"
    aria-label="Reveal"
    title="Show in its folder"
    onclick={() => callMain('revealBatchRow', id)}
  >
    <FolderSearch />
  </button>
</span>

<style>
  .thumbnail {
    display: flex;
    flex: none;
    align-items: center;
    justify-content: center;
    width: 64px;
    height: 42px;
    overflow: hidden;
    border-radius: 5px;
    background: var(--stage);
  }
  img {
    max-width: 100%;
    max-height: 100%;
  }
  .text {
    display: grid;
    min-width: 0;

    * {
      overflow: hidden;
      text-overflow: ellipsis;
      white-space: nowrap;
    }
  }
  small {
    font-size: 12px;
  }
  .converted {
    color: var(--success);
  }
  .failed {
    color: var(--danger);
  }
  .status {
    flex: none;
    width: 90px;
    text-align: right;
  }
</style>
