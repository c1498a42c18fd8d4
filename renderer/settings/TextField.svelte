<!-- A text setting. Only a valid value is stored. -->
<script lang="ts">
  import { untrack, type Snippet } from 'svelte';

  interface Props {
    label: string;
    value: string;
    maxLength: number;
    /** Returns a sentence that says how to correct the text, or undefined if it is valid. */
    describeError: (text: string) => string | undefined;
    onchange: (value: string) => unknown;
    /** The hint below the field. */
    children: Snippet;
  }
  const { label, value, maxLength, describeError, onchange, children }: Props = $props();

  const hintId = $props.id();
  let text = $state(untrack(() => value));
  const error = $derived(describeError(text));
</script>

<label class="row">
  <span class="spacer">{label}</span>
  <input
    type="text"
    maxlength={maxLength}
    aria-invalid={Boolean(error)}
    aria-describedby={hintId}
    bind:value={
      () => text,
      (typedText) => {
        text = typedText;
        if (!error) onchange(text);
      }
    }
  />
</label>
{#if error}
  <p id={hintId} class="error-text" role="alert">{error}</p>
{:else}
  <p id={hintId} class="muted">{@render children()}</p>
{/if}
