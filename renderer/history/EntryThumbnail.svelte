<script lang="ts">
  import { untrack } from 'svelte';
  import { callMain } from '../shared/bridge.ts';

  interface Props {
    id: string;
    modifiedAtMs: number;
  }
  const { id, modifiedAtMs }: Props = $props();

  /** Unlike the props, this stays the same when a new search result has the same entry. */
  const revision = $derived(`${id} ${modifiedAtMs}`);
</script>

<span>
  {#key revision}
    {#await untrack(() => callMain('readHistoryThumbnail', id)) then url}
      {#if url}<img src={url} alt="" draggable="false" />{/if}
    {/await}
  {/key}
</span>

<style>
  span {
    height: 120px;
    margin-bottom: 4px;
    padding: 4px;
    border-radius: 5px;
    background: var(--stage);
  }
  img {
    width: 100%;
    height: 100%;
    object-fit: scale-down;
  }
</style>
