<!-- The entries. Only one is in the tab order, and the arrow keys move between them. -->
<script lang="ts">
  import Trash from '@lucide/svelte/icons/trash-2';
  import type { EntrySummary } from '../../electron/shared/ipc/history-service.ts';
  import { callMain } from '../shared/bridge.ts';
  import { ARROW_DIRECTIONS } from '../shared/pointer-input.ts';
  import EntryThumbnail from './EntryThumbnail.svelte';

  interface Props {
    entries: EntrySummary[];
    /** The search that found entries. */
    query: string;
    /** Moves the focus out of the grid. */
    onleave: () => void;
  }
  const { entries, query, onleave }: Props = $props();

  /** Entries are added in pages as the list scrolls, so its length doesn't slow the opening. */
  const PAGE_SIZE = 24;

  let list: HTMLUListElement;
  let shownCount = $state(PAGE_SIZE);
  let focusedId: string | undefined = $state();
  const shownEntries = $derived(entries.slice(0, shownCount));
  const tabStopId = $derived((shownEntries.find(({ id }) => id === focusedId) ?? entries[0]).id);

  // A new search starts at the top. Entries that it shares with the last one keep their thumbnails.
  let shownQuery = '';
  $effect.pre(() => {
    if (query === shownQuery) return;
    [shownQuery, shownCount] = [query, PAGE_SIZE];
    list?.scrollTo(0, 0);
  });

  export function focusEntry(index: number): void {
    list.children[index]?.querySelector('button')?.focus();
  }

  function showNextPage(): void {
    const isNearEnd = list.scrollTop + 2 * list.clientHeight > list.scrollHeight;
    if (isNearEnd && shownCount < entries.length) shownCount += PAGE_SIZE;
  }

  function deleteEntry(index: number): void {
    if (entries.length === 1) onleave();
    else focusEntry(index + 1 < shownEntries.length ? index + 1 : index - 1);
    void callMain('deleteHistoryEntry', entries[index].id);
  }

  function handleKeyDown(event: KeyboardEvent, index: number): void {
    const direction = ARROW_DIRECTIONS[event.key];
    // A deletion is permanent, so a held key deletes only one entry.
    if (event.key === 'Delete' && !event.repeat) deleteEntry(index);
    if (!direction) return;
    event.preventDefault();
    const columnCount = getComputedStyle(list).gridTemplateColumns.split(' ').length;
    const nextIndex = index + direction.x + direction.y * columnCount;
    if (nextIndex < 0) onleave();
    else focusEntry(Math.min(nextIndex, shownEntries.length - 1));
  }
</script>

<ul bind:this={list} aria-label="Captures" onscroll={showNextPage}>
  {#each shownEntries as { id, name, width, height, excerpt, modifiedAtMs }, index (id)}
    {const tabindex = $derived(id === tabStopId ? 0 : -1)}
    <li onfocusin={() => (focusedId = id)}>
      <button
        class="quiet entry"
        title={name}
        {tabindex}
        onclick={() => callMain('openHistoryEntry', id)}
        onkeydown={(event) => handleKeyDown(event, index)}
      >
        <EntryThumbnail {id} {modifiedAtMs} />
        <span>{name}</span>
        <span class="muted figures" dir="auto">{excerpt ?? `${width} × ${height}`}</span>
      </button>
      <button
        class="icon delete"
        aria-label="Delete {name}"
        title="Delete"
        {tabindex}
        onclick={({ detail: clickCount }) => clickCount < 2 && deleteEntry(index)}
      >
        <Trash />
      </button>
    </li>
  {/each}
</ul>

<style>
  ul {
    display: grid;
    flex: 1;
    grid-template-columns: repeat(auto-fill, minmax(200px, 1fr));
    align-content: start;
    gap: 4px;
    margin: 0 -8px;
    padding: 4px;
    overflow-y: auto;
    list-style: none;
    scroll-padding: 4px;
    scrollbar-width: thin;
  }
  li {
    position: relative;
    min-width: 0;
  }
  .entry {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0;
    width: 100%;
    height: auto;
    padding: 4px;
    font-size: 12px;
    text-align: start;
  }
  span {
    overflow: hidden;
    text-overflow: ellipsis;
  }
  .delete {
    position: absolute;
    top: 9px;
    right: 9px;
    opacity: 0;
  }
  li:is(:hover, :focus-within) .delete {
    opacity: 1;
  }
</style>
