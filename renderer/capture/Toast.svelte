<script lang="ts">
  import CircleCheck from '@lucide/svelte/icons/circle-check';
  import Hourglass from '@lucide/svelte/icons/hourglass';
  import Info from '@lucide/svelte/icons/info';
  import { app } from '../shared/app.svelte.ts';

  const ICONS = { working: Hourglass, success: CircleCheck, info: Info };
</script>

<main class="row">
  {#if app.toast}
    {const Icon = $derived(ICONS[app.toast.kind])}
    <Icon color={app.toast.kind === 'success' ? 'var(--success)' : 'var(--muted)'} />
    <p role="status">{app.toast.text}</p>
  {/if}
</main>

<style>
  main {
    gap: 10px;
    height: 100%;
    padding: 0 16px;
    border: 1px solid var(--control-line);
  }
  p {
    max-height: 2lh;
    margin: 0;
    overflow: hidden;
    overflow-wrap: anywhere;
  }
</style>
