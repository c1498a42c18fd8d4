<script lang="ts">
  import Frame from '@lucide/svelte/icons/frame';
  import { MAX_PADDING } from '../../electron/shared/annotations.ts';
  import type { Padding } from '../../electron/shared/ipc/edits-schema.ts';
  import { app } from '../shared/app.svelte.ts';
  import { callMain } from '../shared/bridge.ts';
  import ColourChoice from '../annotations/ColourChoice.svelte';

  interface Props {
    padding: Padding | undefined;
    onpadding: (padding: Padding | undefined) => void;
  }
  const { padding, onpadding }: Props = $props();

  const BACKGROUNDS = {
    Transparent: 'transparent',
    White: '#ffffff',
    'Light blue': '#dbe4f5',
    Sand: '#f6e7cf',
    Indigo: '#4f5bd5',
    Charcoal: '#23262e',
  };
  const values = $derived(padding ?? app.settings.padding);

  /** Any change turns the padding on, and is remembered for other images. */
  function changePadding(change: Partial<Padding>): void {
    const next = { ...values, ...change };
    onpadding(next);
    void callMain('changeSettings', { padding: next });
  }

  function handleWidthChange({ currentTarget: field }: { currentTarget: HTMLInputElement }): void {
    if (field.reportValidity()) changePadding({ width: field.valueAsNumber });
  }
</script>

<button
  class={['quiet', { active: padding }]}
  aria-label="Padding"
  popovertarget="padding-choice"
  title="Padding, background and shadow"
>
  <Frame /><span class="label">Padding</span>
</button>
<div id="padding-choice" class="panel" popover="auto" role="group" aria-label="Padding">
  <div class="row">
    <label class="row">
      <input
        type="checkbox"
        bind:checked={() => Boolean(padding), (isOn) => onpadding(isOn ? { ...values } : undefined)}
      />
      Add padding
    </label>
    <span class="spacer"></span>
    <input
      type="number"
      aria-label="Padding in pixels"
      required
      min="1"
      max={MAX_PADDING}
      value={values.width}
      onchange={handleWidthChange}
    />
    <span class="muted">px</span>
  </div>
  <div class="row">
    Background
    <ColourChoice
      label="Background"
      swatches={BACKGROUNDS}
      colour={values.background}
      oncolour={(background) => changePadding({ background })}
    />
  </div>
  <label class="row">
    <input
      type="checkbox"
      bind:checked={() => values.hasShadow, (hasShadow) => changePadding({ hasShadow })}
    />
    Shadow
  </label>
</div>

<style>
  button.active {
    background: var(--accent-wash);
    color: var(--accent-text);
  }
  [popover] {
    inset: auto;
    margin: 6px 0;
    padding: 10px 12px;
    color: inherit;
    position-area: bottom span-right;
    position-try-fallbacks: flip-inline;
  }
  :popover-open {
    display: grid;
    gap: 8px;
  }
  [type='number'] {
    width: 70px;
    padding-right: 4px;
  }
  @media (width < 1000px) {
    .label {
      display: none;
    }
  }
</style>
