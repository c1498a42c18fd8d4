<script lang="ts">
  import { callMain } from '../shared/bridge.ts';

  interface Props {
    /** In milliseconds since the epoch. */
    endTimeMs: number;
  }
  const { endTimeMs }: Props = $props();

  let nowMs = $state(Date.now());
  setInterval(() => (nowMs = Date.now()), 100);
</script>

<main class="row">
  <strong class="figures" role="timer">
    Capturing in {Math.max(1, Math.ceil((endTimeMs - nowMs) / 1000))} s
  </strong>
  <button onclick={() => callMain('cancelCapture')}>Cancel</button>
</main>

<style>
  main {
    justify-content: space-between;
    height: 100%;
    padding: 0 12px 0 16px;
    border: 1px solid var(--control-line);
  }
</style>
