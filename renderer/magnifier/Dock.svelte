<script lang="ts">
  import { callMain } from '../shared/bridge.ts';
  import { MagnifierConnection } from './connection.svelte.ts';
  import LiveView from './LiveView.svelte';

  const connection = new MagnifierConnection<'dock'>();
  const isRaw = $derived(connection.state?.isRaw ?? false);

  function startResizing({ button, pointerId, target }: PointerEvent): void {
    if (button !== 0) return;
    (target as Element).setPointerCapture(pointerId);
    void callMain('setDockResizing', true);
  }
</script>

<main>
  <LiveView {connection} view={connection.state?.view} {isRaw} />
  <!-- The dock never has the keyboard focus. Shortcuts and Settings resize it by keyboard. -->
  <div
    class={[connection.state?.edge, { raw: isRaw }]}
    role="separator"
    aria-label="Dock size"
    onpointerdown={startResizing}
    onlostpointercapture={() => callMain('setDockResizing', false)}
  ></div>
</main>

<style>
  main {
    position: fixed;
    inset: 0;
    background: black;
  }
  div {
    position: absolute;
    border: 0 solid var(--accent);
    touch-action: none;

    &.raw {
      border-color: #888;
    }
  }
  .top,
  .bottom {
    inset-inline: 0;
    height: 12px;
    cursor: ns-resize;
  }
  .left,
  .right {
    inset-block: 0;
    width: 12px;
    cursor: ew-resize;
  }
  .top {
    bottom: 0;
    border-bottom-width: 4px;
  }
  .bottom {
    top: 0;
    border-top-width: 4px;
  }
  .left {
    right: 0;
    border-right-width: 4px;
  }
  .right {
    left: 0;
    border-left-width: 4px;
  }
</style>
