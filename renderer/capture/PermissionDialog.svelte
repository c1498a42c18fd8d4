<script lang="ts">
  import { app } from '../shared/app.svelte.ts';
  import { callMain } from '../shared/bridge.ts';
  import Dialog from '../shared/Dialog.svelte';

  interface Props {
    message: string;
  }
  const { message }: Props = $props();
</script>

<Dialog
  title="Crispen isn't allowed to see the screen"
  width={480}
  onclose={() => callMain('dismissPermissionError')}
>
  <p>{message}</p>
  <p class="muted">Meanwhile, you can paste or open a screenshot from the system's own tool.</p>
  <div class="row">
    <span class="spacer"></span>
    {#if app.platform === 'macos'}
      <button class="primary" onclick={() => callMain('openPermissionSettings')}>
        Open System Settings
      </button>
    {:else}
      <button class="primary" onclick={() => callMain('startCapture', 'region')}>Try again</button>
    {/if}
  </div>
</Dialog>
