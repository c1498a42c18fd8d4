<script lang="ts">
  import type { AppState } from '../../electron/shared/ipc/app-state.ts';
  import { callMain } from '../shared/bridge.ts';

  interface Props {
    job: NonNullable<AppState['job']>;
  }
  const { job }: Props = $props();
</script>

<label class="row">
  {job.label}…<progress value={job.progress < 1 ? job.progress : undefined}></progress>
</label>
<button onclick={() => callMain('cancelJob')}>Cancel</button>

<style>
  progress {
    width: 200px;
    margin: 0 6px;
  }
</style>
