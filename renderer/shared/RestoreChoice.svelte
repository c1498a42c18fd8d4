<script lang="ts">
  import { app } from './app.svelte.ts';
  import { callMain } from './bridge.ts';

  /** As `--restore` does, turning it on selects scale 1. */
  function setRestore(restore: boolean): void {
    void callMain('changeSettings', {
      restore,
      ...(restore && { size: { by: 'scale', value: 1 } }),
    });
  }
</script>

<label class="row muted" title="Clean a compressed or blurred image without enlarging it">
  <input type="checkbox" bind:checked={() => app.settings.restore, setRestore} />
  Restore
</label>
