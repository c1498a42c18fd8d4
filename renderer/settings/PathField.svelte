<!-- A path, which only the system's dialog can change. -->
<script lang="ts">
  interface Props {
    label: string;
    path: string | undefined;
    /** What is used without a path. */
    defaultText: string;
    onchoose: () => unknown;
    onreset?: () => unknown;
  }
  const { label, path, defaultText, onchoose, onreset }: Props = $props();
</script>

<div class="row">
  <span>{label}</span>
  <span class="spacer muted" title={path}><bdi>{path ?? defaultText}</bdi></span>
  {#if onreset && path}<button aria-label="Reset {label}" onclick={() => onreset()}>
      Reset
    </button>{/if}
  <button aria-label="Choose {label}" onclick={() => onchoose()}>Choose…</button>
</div>

<style>
  /* A long path loses its start, and keeps its last name. */
  .spacer {
    margin: 0 4px 0 12px;
    overflow: hidden;
    direction: rtl;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  bdi {
    direction: ltr;
  }
</style>
