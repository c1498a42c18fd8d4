<script lang="ts">
  import { app } from '../shared/app.svelte.ts';
  import { callMain } from '../shared/bridge.ts';

  interface Props {
    name: 'batchSkipHidpi' | 'batchVideo' | 'batchOptimize' | 'batchKeepMtime';
    label: string;
    title: string;
  }
  const { name, label, title }: Props = $props();
</script>

<label class="row muted" {title}>
  <input
    type="checkbox"
    bind:checked={
      () => app.settings[name], (value) => callMain('changeSettings', { [name]: value })
    }
  />
  {label}
</label>
