<script lang="ts">
  import { LENS_LABELS, SHORTCUTS } from '../../electron/shared/ipc/actions.ts';
  import { app } from '../shared/app.svelte.ts';
  import ShortcutField from './ShortcutField.svelte';
</script>

<h3>In any program</h3>
{#each SHORTCUTS.filter((shortcut) => !(shortcut in LENS_LABELS)) as action (action)}
  <ShortcutField {action} />
{/each}
{#if app.platform === 'wayland'}
  <p class="muted">
    A Wayland desktop may ignore these. If so, bind keys in its own settings to start Crispen with
    <code>--capture-region</code>, <code>--capture-window</code>, <code>--capture-repeat</code> or
    <code>--capture-text</code>, or to run <code>crispen magnify --mode freeze</code>. Wayland has
    no lens or dock.
  </p>
{/if}
<h3>While the lens or the dock is open</h3>
{#each SHORTCUTS.filter((shortcut) => shortcut in LENS_LABELS) as action (action)}
  <ShortcutField {action} />
{/each}
