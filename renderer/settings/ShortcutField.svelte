<script lang="ts">
  import { SHORTCUT_LABELS, type Shortcut } from '../../electron/shared/ipc/actions.ts';
  import { app } from '../shared/app.svelte.ts';
  import { callMain } from '../shared/bridge.ts';
  import { createAccelerator, formatAccelerator } from './accelerators.ts';

  interface Props {
    action: Shortcut;
  }
  const { action }: Props = $props();

  let isRecording = $state(false);
  const keysLabel = $derived(
    isRecording
      ? 'Press the new keys…'
      : formatAccelerator(app.settings.shortcuts[action], app.platform) || 'None',
  );

  $effect(() => {
    if (!isRecording) return undefined;
    void callMain('suspendShortcuts', true);
    return () => callMain('suspendShortcuts', false);
  });

  function recordKeys(event: KeyboardEvent): void {
    if (!isRecording || event.key === 'Tab') return;
    event.preventDefault();
    const keys = ['Backspace', 'Delete'].includes(event.key)
      ? ''
      : createAccelerator(event, app.platform);
    if (keys !== undefined)
      void callMain('changeSettings', { shortcuts: { ...app.settings.shortcuts, [action]: keys } });
    if (keys !== undefined || event.key === 'Escape') isRecording = false;
  }
</script>

<div class="row">
  <span class="spacer">{SHORTCUT_LABELS[action]}</span>
  <!-- Windows reports Print Screen only on its way up. -->
  <button
    aria-label="{SHORTCUT_LABELS[action]}: {keysLabel}"
    aria-pressed={isRecording}
    onclick={() => (isRecording = !isRecording)}
    onblur={() => (isRecording = false)}
    onkeydown={recordKeys}
    onkeyup={(event) => event.key === 'PrintScreen' && recordKeys(event)}
  >
    {keysLabel}
  </button>
</div>
{#if isRecording}
  <p class="muted">
    A letter or digit with Ctrl or Alt, or a function key. Backspace clears it; Esc keeps it.
  </p>
{:else if app.shortcutErrors[action]}
  <p class="error-text" role="alert">{app.shortcutErrors[action]} Choose others.</p>
{/if}

<style>
  button {
    width: 200px;
  }
</style>
