<script lang="ts">
  import AppWindow from '@lucide/svelte/icons/app-window';
  import FolderOpen from '@lucide/svelte/icons/folder-open';
  import Folders from '@lucide/svelte/icons/folders';
  import Scan from '@lucide/svelte/icons/scan';
  import icon from '../../build/icon.svg';
  import { CAPTURE_LABELS } from '../../electron/shared/ipc/actions.ts';
  import { formatWorkingShortcut } from '../settings/accelerators.ts';
  import { app } from '../shared/app.svelte.ts';
  import { callMain } from '../shared/bridge.ts';

  const CAPTURE_CARDS = [
    ['region', Scan],
    ['window', AppWindow],
  ] as const;
</script>

<section>
  <img src={icon} alt="" width="72" height="72" />
  <h1>Make any screenshot sharp</h1>
  <p class="muted">
    Capture part of your screen, see it redrawn at any size, and copy it into a slide or document.
  </p>
  <div class="cards">
    {#each CAPTURE_CARDS as [action, Icon] (action)}
      <button onclick={() => callMain('startCapture', action)}>
        <Icon /><strong>{CAPTURE_LABELS[action]}</strong><kbd>
          {formatWorkingShortcut(action, app)}
        </kbd>
      </button>
    {/each}
    <button onclick={() => callMain('chooseFiles')}>
      <FolderOpen /><strong>Open an image</strong><kbd>or drop or paste one here</kbd>
    </button>
    <button onclick={() => callMain('chooseBatchDirectories')}>
      <Folders /><strong>Convert a folder</strong><kbd>or drop one here</kbd>
    </button>
  </div>
  <button class="primary" onclick={() => callMain('openSample')}>Try it on a sample</button>
  <small class="muted">
    Nothing leaves this computer{app.settings.keepHistory
      ? '. Captures are kept in the history.'
      : ', and nothing is saved unless you ask.'}
  </small>
</section>

<style>
  section {
    display: flex;
    flex-direction: column;
    align-items: center;
    justify-content: safe center;
    height: 100%;
    padding: 16px 24px;
    overflow: auto;
    text-align: center;
  }
  h1 {
    margin: 10px 0 4px;
    font-size: 26px;
    letter-spacing: -0.02em;
  }
  p {
    max-width: 430px;
    margin: 0;
    font-size: 15px;
  }
  .cards {
    display: flex;
    flex-wrap: wrap;
    justify-content: center;
    gap: 12px;
    margin: 3.5vh 0 3vh;

    button {
      flex-direction: column;
      gap: 2px;
      width: 222px;
      height: 112px;
      border-radius: 12px;
    }
    kbd {
      min-height: 1lh;
    }
    :global(.lucide) {
      width: 26px;
      height: 26px;
      margin-bottom: 8px;
      color: var(--accent-text);
    }
  }
  .primary {
    margin-bottom: 3vh;
    padding: 0 18px;
  }
</style>
