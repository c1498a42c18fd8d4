<script lang="ts">
  import { serveOverlayTiles } from '../annotations/export-overlay.ts';
  import { app, getSelectedDocument, handleMenuCommands } from '../shared/app.svelte.ts';
  import Batch from '../batch/Batch.svelte';
  import Picker from '../capture/Picker.svelte';
  import PermissionDialog from '../capture/PermissionDialog.svelte';
  import History from '../history/History.svelte';
  import Settings from '../settings/Settings.svelte';
  import Viewer from '../viewer/Viewer.svelte';
  import ExportBar from './ExportBar.svelte';
  import JobProgress from './JobProgress.svelte';
  import Notice from './Notice.svelte';
  import DocumentList from './DocumentList.svelte';
  import Toolbar from './Toolbar.svelte';
  import ClipboardAndDrop from './ClipboardAndDrop.svelte';
  import UndoKeys from './UndoKeys.svelte';
  import Welcome from './Welcome.svelte';

  const batch = $derived(app.showsBatch ? app.batch : undefined);
  const image = $derived(batch ? undefined : getSelectedDocument());
  let showsSettings = $state(false);
  const onsettings = (): void => void (showsSettings = true);
  handleMenuCommands({ settings: onsettings });
  serveOverlayTiles();
</script>

<svelte:head><title>{image ? `${image.name} – Crispen` : 'Crispen'}</title></svelte:head>

<div class="app">
  <Toolbar {onsettings} />
  {#if image}
    <DocumentList />
  {/if}
  <main>
    {#if batch}
      <Batch {batch} />
    {:else if image}
      {#key image.id}<Viewer {image} />{/key}
    {:else}
      <Welcome />
    {/if}
    <div class="notice"><Notice /></div>
  </main>
  {#if image}
    <ExportBar {image} />
  {:else if app.job}
    <footer class="row"><JobProgress job={app.job} /></footer>
  {/if}
</div>

<ClipboardAndDrop />
<UndoKeys />
{#if app.captureSources}<Picker sources={app.captureSources} />{/if}
{#if app.permissionError}<PermissionDialog message={app.permissionError} />{/if}
{#if app.showsHistory}<History />{/if}
{#if showsSettings}<Settings onclose={() => (showsSettings = false)} />{/if}

<style>
  .app {
    display: grid;
    height: 100%;
    grid-template:
      'toolbar toolbar' auto 'strip main' minmax(0, 1fr)
      'export export' auto / auto minmax(0, 1fr);
  }
  footer {
    grid-area: export;
    justify-content: end;
    padding: 8px 10px;
    border-top: 1px solid var(--line);
  }
  main {
    position: relative;
    grid-area: main;
    background: var(--stage);
  }
  .notice {
    position: absolute;
    inset: anchor(--viewer top, 0) 0 auto;
  }
</style>
