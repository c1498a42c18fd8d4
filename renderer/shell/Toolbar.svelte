<script lang="ts">
  import ClipboardPaste from '@lucide/svelte/icons/clipboard-paste';
  import FolderOpen from '@lucide/svelte/icons/folder-open';
  import Folders from '@lucide/svelte/icons/folders';
  import AppWindow from '@lucide/svelte/icons/app-window';
  import History from '@lucide/svelte/icons/history';
  import Menu from '@lucide/svelte/icons/menu';
  import PanelTop from '@lucide/svelte/icons/panel-top';
  import PictureInPicture from '@lucide/svelte/icons/picture-in-picture-2';
  import Presentation from '@lucide/svelte/icons/presentation';
  import ZoomIn from '@lucide/svelte/icons/zoom-in';
  import Repeat from '@lucide/svelte/icons/repeat';
  import Scan from '@lucide/svelte/icons/scan';
  import ScanText from '@lucide/svelte/icons/scan-text';
  import Settings from '@lucide/svelte/icons/settings';
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
  import {
    CAPTURE_LABELS,
    MAGNIFIER_LABELS,
    MODE_SHORTCUTS,
    type CaptureAction,
  } from '../../electron/shared/ipc/actions.ts';
  import { getWaylandRestriction, MAGNIFIER_MODES } from '../../electron/shared/magnifier.ts';
  import { formatWorkingShortcut } from '../settings/accelerators.ts';
  import { app } from '../shared/app.svelte.ts';
  import { callMain } from '../shared/bridge.ts';

  interface Props {
    onsettings: () => void;
  }
  const { onsettings }: Props = $props();

  const MODE_BUTTONS = {
    lens: { Icon: ZoomIn, label: 'Lens' },
    freeze: { Icon: Presentation, label: 'Freeze' },
    window: { Icon: PictureInPicture, label: 'Magnifier' },
    dock: { Icon: PanelTop, label: 'Dock' },
  };
  const delays = $derived([...new Set([0, 3, 5, 10, app.settings.delay])]);
  const getCaptureButtonProps = (action: CaptureAction) => ({
    title: `${CAPTURE_LABELS[action]}  ${formatWorkingShortcut(action, app)}`.trim(),
    onclick: () => callMain('startCapture', action),
  });
  let menuButton: HTMLButtonElement | undefined = $state();
</script>

<svelte:window
  onkeydown={({ key, shiftKey, defaultPrevented }) =>
    key === 'F10' && !shiftKey && !defaultPrevented && menuButton?.click()}
/>

<header class="row">
  <button class="quiet" {...getCaptureButtonProps('region')}><Scan />Region</button>
  <button class="quiet" {...getCaptureButtonProps('window')}><AppWindow />Window</button>
  <button class="quiet" {...getCaptureButtonProps('repeat')} disabled={!app.settings.lastRegion}>
    <Repeat />Repeat
  </button>
  <button class="quiet" aria-label={CAPTURE_LABELS.text} {...getCaptureButtonProps('text')}>
    <ScanText />Text
  </button>
  <select
    aria-label="Delay"
    bind:value={() => app.settings.delay, (delay) => callMain('changeSettings', { delay })}
  >
    {#each delays as seconds (seconds)}
      <option value={seconds}>{seconds ? `After ${seconds} s` : 'No delay'}</option>
    {/each}
  </select>
  <span class="divider"></span>
  <button class="quiet" onclick={() => callMain('chooseFiles')}><FolderOpen />Open</button>
  <button class="quiet" onclick={() => callMain('triggerPaste')}><ClipboardPaste />Paste</button>
  <button
    class="quiet"
    title="Convert whole folders"
    aria-pressed={app.showsBatch}
    onclick={() =>
      app.batch ? callMain('setBatchVisible', !app.showsBatch) : callMain('chooseBatchDirectories')}
  >
    <Folders />Batch{#if app.batch?.phase === 'running'}<span class="figures">
        {Math.floor(app.batch.progress * 100)}%
      </span>{/if}
  </button>
  <span class="divider"></span>
  {#each MAGNIFIER_MODES as mode (mode)}
    {const { Icon, label } = $derived(MODE_BUTTONS[mode])}
    {const restriction = $derived(app.platform === 'wayland' && getWaylandRestriction(mode))}
    <button
      class="quiet"
      aria-label={MAGNIFIER_LABELS[mode]}
      disabled={Boolean(restriction)}
      title={restriction ||
        `${MAGNIFIER_LABELS[mode]}  ${formatWorkingShortcut(MODE_SHORTCUTS[mode], app)}`.trim()}
      aria-pressed={app.magnifierMode === mode}
      onclick={() => callMain('toggleMagnifier', mode)}
    >
      <Icon />{label}
    </button>
  {/each}
  <span class="spacer"></span>
  {#if Object.values(app.shortcutErrors).some(Boolean)}
    <button class="quiet error-text" onclick={onsettings}>
      <TriangleAlert />Shortcut unavailable
    </button>
  {/if}
  <button
    class="quiet icon"
    aria-label="History"
    title="History"
    onclick={() => callMain('setHistoryVisible', true)}
  >
    <History />
  </button>
  <button class="quiet icon" aria-label="Settings" title="Settings" onclick={onsettings}>
    <Settings />
  </button>
  {#if app.platform !== 'macos'}<button
      bind:this={menuButton}
      class="quiet icon"
      aria-label="Menu"
      title="Menu  F10"
      onclick={({ currentTarget: { offsetLeft, offsetTop, offsetHeight } }) =>
        callMain('showMenu', offsetLeft, offsetTop + offsetHeight)}
    >
      <Menu />
    </button>{/if}
</header>

<style>
  header {
    grid-area: toolbar;
    flex-wrap: wrap;
    gap: 2px;
    padding: 7px 10px;
    border-bottom: 1px solid var(--line);
  }
  select {
    margin: 0 4px;
  }
  /* One row then fits a 1920×1080 screen at 200%, with every label. */
  @media (width < 1240px) {
    header {
      padding-inline: 4px;
      font-size: 12px;
    }
    .icon {
      width: 28px;
    }
    button:not(.icon) {
      gap: 4px;
      padding: 0 5px;
    }
    select,
    .divider {
      margin: 0;
    }
  }
</style>
