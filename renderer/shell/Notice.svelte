<script lang="ts">
  import CircleAlert from '@lucide/svelte/icons/circle-alert';
  import CircleCheck from '@lucide/svelte/icons/circle-check';
  import X from '@lucide/svelte/icons/x';
  import { app } from '../shared/app.svelte.ts';
  import { callMain } from '../shared/bridge.ts';

  const SUCCESS_DURATION_MS = 4000;
  const dismissNotice = (): unknown => callMain('dismissNotice');

  $effect(() => {
    const timer =
      app.notice?.kind === 'success' ? setTimeout(dismissNotice, SUCCESS_DURATION_MS) : undefined;
    return () => clearTimeout(timer);
  });
</script>

{#if app.notice}
  {const { kind, text } = $derived(app.notice)}
  <div class="panel row {kind}" role={kind === 'error' ? 'alert' : 'status'}>
    {#if kind === 'error'}<CircleAlert />{:else}<CircleCheck />{/if}
    <p>{text}</p>
    <button class="quiet icon" aria-label="Dismiss" onclick={dismissNotice}><X /></button>
  </div>
{/if}

<style>
  div {
    position: absolute;
    inset: 14px 0 auto;
    gap: 9px;
    width: fit-content;
    max-width: min(640px, 90%);
    margin: auto;
    padding: 4px 4px 4px 14px;
    color: var(--success);
  }
  .error {
    color: var(--danger);
  }
  p {
    max-height: 40vh;
    margin: 4px 0;
    overflow: auto;
    color: var(--text);
    overflow-wrap: anywhere;
    user-select: text;

    &::first-letter {
      text-transform: uppercase;
    }
  }
  button {
    color: var(--muted);
  }
</style>
