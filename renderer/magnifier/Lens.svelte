<script lang="ts">
  import { MagnifierConnection } from './connection.svelte.ts';
  import LiveView from './LiveView.svelte';

  const connection = new MagnifierConnection<'lens'>();
  const isRaw = $derived(connection.state?.isRaw ?? false);
  document.documentElement.style.background = 'none';
</script>

<div class={{ round: connection.state?.isRound, raw: isRaw }}>
  <LiveView {connection} view={connection.state?.view} {isRaw} />
</div>

<style>
  div {
    position: fixed;
    inset: 0;

    &::after {
      content: '';
      position: absolute;
      inset: 0;
      border: 2px solid var(--accent);
      border-radius: inherit;
    }
  }
  .round {
    overflow: hidden;
    border-radius: 50%;
  }
  .raw::after {
    border-color: #888;
  }
</style>
