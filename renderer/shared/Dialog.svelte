<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import type { Snippet } from 'svelte';

  interface Props {
    title: string;
    width: number;
    onclose: () => void;
    children: Snippet;
  }
  const { title, width, onclose, children }: Props = $props();

  let dialog: HTMLDialogElement;
  $effect(() => dialog.showModal());
</script>

<dialog
  bind:this={dialog}
  class="panel"
  aria-label={title}
  style:width="{width}px"
  closedby="any"
  {onclose}
>
  <h2>{title}</h2>
  {@render children()}
  <button class="quiet icon" aria-label="Close" onclick={() => dialog.close()}><X /></button>
</dialog>

<style>
  dialog {
    padding: 18px 22px 22px;
    background: var(--surface);
    color: inherit;

    &::backdrop {
      background: #0a0c1273;
    }
  }
  h2 {
    margin: 0 32px 14px 0;
    font-size: 17px;
  }
  button {
    position: absolute;
    top: 14px;
    right: 14px;
  }
</style>
