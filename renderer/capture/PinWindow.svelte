<!-- Follows a pinned document's edits, so that a pin never shows what has since been redacted. -->
<script lang="ts">
  import type { Edits } from '../../electron/shared/ipc/edits-schema.ts';
  import { app } from '../shared/app.svelte.ts';
  import { callMain } from '../shared/bridge.ts';
  import Pin from './Pin.svelte';

  interface Props {
    documentId: number;
  }
  const { documentId }: Props = $props();

  const image = $derived(app.documents.find(({ id }) => id === documentId));
  let edits: Edits | undefined = $state.raw();

  $effect(() => {
    void app.editRevision;
    void callMain('getPinEdits').then((latestEdits) => (edits = latestEdits));
  });
</script>

{#if image && edits}<Pin {image} {edits} />{/if}
