<!-- Renders only the visible rows, and requests them again whenever the batch changes. -->
<script lang="ts">
  import type { BatchRow, BatchSummary } from '../../electron/shared/ipc/batch-state.ts';
  import { callMain } from '../shared/bridge.ts';
  import BatchItem from './BatchItem.svelte';

  interface Props {
    batch: BatchSummary;
    onlyFailed: boolean;
  }
  const { batch, onlyFailed }: Props = $props();

  const ROW_HEIGHT = 56;
  const OVERSCAN_ROW_COUNT = 4;

  let scrollTop = $state(0);
  let height = $state(0);
  let rendered = $state.raw({ firstIndex: 0, rows: [] as BatchRow[] });
  const firstIndex = $derived(Math.max(0, Math.floor(scrollTop / ROW_HEIGHT) - OVERSCAN_ROW_COUNT));
  const rowCount = $derived(onlyFailed ? batch.counts.failed : batch.rowCount);

  $effect(() => {
    const request = { firstIndex, batch };
    const count = Math.ceil(height / ROW_HEIGHT) + 2 * OVERSCAN_ROW_COUNT;
    void callMain('getBatchRows', firstIndex, count, onlyFailed).then(
      (rows) => (rendered = { firstIndex: request.firstIndex, rows }),
    );
  });
</script>

<div
  bind:clientHeight={height}
  onscroll={({ currentTarget }) => (scrollTop = currentTarget.scrollTop)}
>
  <ul aria-label="Files" style:height="{rowCount * ROW_HEIGHT}px" style:--row="{ROW_HEIGHT}px">
    {#each rendered.rows as row, index (row.id)}
      <li
        style:top="{(rendered.firstIndex + index) * ROW_HEIGHT}px"
        aria-posinset={rendered.firstIndex + index + 1}
        aria-setsize={rowCount}
      >
        <BatchItem {row} />
      </li>
    {/each}
  </ul>
</div>

<style>
  div {
    overflow-y: auto;
  }
  ul {
    position: relative;
    margin: 0;
    padding: 0;
    overflow: hidden;
  }
  li {
    position: absolute;
    display: flex;
    align-items: center;
    gap: 12px;
    width: 100%;
    height: var(--row);
    padding: 0 12px 0 16px;
    border-bottom: 1px solid var(--line);
  }
</style>
