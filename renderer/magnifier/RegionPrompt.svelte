<!-- What the magnifier window shows on Wayland until it has a target. -->
<script lang="ts">
  import { callMain } from '../shared/bridge.ts';

  void callMain('showWindow');
</script>

<section>
  <p>
    Wayland lets no program follow the pointer. Move this window aside, and mark a region that it
    doesn't cover.
  </p>
  <button class="primary" onclick={() => callMain('setMagnifierTarget', 'region')}>
    Mark a region
  </button>
</section>

<style>
  section {
    position: absolute;
    inset: 0 0 48px;
    display: grid;
    place-content: center;
    justify-items: center;
    padding: 0 24px;
    color: white;
    text-align: center;
  }
  p {
    max-width: 360px;
  }
</style>
