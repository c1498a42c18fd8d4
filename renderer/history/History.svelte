<script lang="ts">
  import { onMount } from 'svelte';
  import { MAX_QUERY_LENGTH } from '../../electron/shared/history.ts';
  import type { EntrySummary } from '../../electron/shared/ipc/history-service.ts';
  import { app } from '../shared/app.svelte.ts';
  import { callMain } from '../shared/bridge.ts';
  import Dialog from '../shared/Dialog.svelte';
  import EntryGrid from './EntryGrid.svelte';
  import HistoryUsage from './HistoryUsage.svelte';

  let query = $state('');
  let result: { query: string; entries: EntrySummary[] } | undefined = $state.raw();
  let searchField: HTMLInputElement | undefined = $state();
  let turnOnButton: HTMLButtonElement | undefined = $state();
  let grid: EntryGrid | undefined = $state();

  onMount(() => void callMain('loadHistory'));
  $effect(() => (searchField ?? turnOnButton)?.focus());

  // Each change of the history replaces app.history.
  $effect(() => {
    if (!app.history || !app.settings.keepHistory) return;
    const requestedQuery = query;
    let isCurrent = true;
    void callMain('searchHistory', query).then((entries) => {
      if (isCurrent) result = { query: requestedQuery, entries };
    });
    return () => (isCurrent = false);
  });

  function handleSearchKeyDown(event: KeyboardEvent): void {
    const entry = result?.query === query ? result.entries.at(0) : undefined;
    if (!entry || event.isComposing) return;
    if (event.key === 'Enter') void callMain('openHistoryEntry', entry.id);
    else if (event.key === 'ArrowDown') grid?.focusEntry(0);
    else return;
    event.preventDefault();
  }
</script>

<Dialog title="History" width={900} onclose={() => callMain('setHistoryVisible', false)}>
  <div class="history">
    {#if app.settings.keepHistory}
      <div class="row">
        <input
          bind:this={searchField}
          bind:value={query}
          class="spacer"
          type="text"
          aria-label="Search"
          placeholder="Search the text in your captures"
          maxlength={MAX_QUERY_LENGTH}
          onkeydown={handleSearchKeyDown}
        />
        <span class="muted figures" role="status">
          {result?.query.trim() ? `${result.entries.length} found` : ''}
        </span>
      </div>
      {#if result?.entries.length}
        <EntryGrid bind:this={grid} {...result} onleave={() => searchField?.focus()} />
      {:else}
        <p class="message muted">
          {#if result?.query.trim()}No capture has all of these words.
          {:else if result}Your next capture will appear here.{/if}
        </p>
      {/if}
    {:else}
      <div class="message">
        <p>
          The history keeps your captures and their edits on this computer, and finds them by their
          text. It is off, so no capture is being stored.
        </p>
        <button
          bind:this={turnOnButton}
          class="primary"
          onclick={() => callMain('setHistoryEnabled', true)}
        >
          Turn on the history
        </button>
      </div>
    {/if}
    <!-- The dialog covers the window's own notice. -->
    {#if app.notice?.kind === 'error'}<p class="error-text">{app.notice.text}</p>{/if}
    <HistoryUsage />
  </div>
</Dialog>

<style>
  .history {
    display: flex;
    flex-direction: column;
    gap: 10px;
    height: min(640px, 100vh - 130px);
  }
  input::placeholder {
    color: var(--muted);
  }
  p {
    margin: 0;
  }
  .message {
    display: grid;
    flex: 1;
    align-self: center;
    place-content: center;
    justify-items: center;
    gap: 16px;
    max-width: 420px;
    text-align: center;
  }
  .error-text::first-letter {
    text-transform: uppercase;
  }
</style>
