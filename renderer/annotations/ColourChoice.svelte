<script lang="ts">
  interface Props {
    label: string;
    /** CSS colours by name. */
    swatches: Record<string, string>;
    colour: string;
    oncolour: (colour: string) => void;
  }
  const { label, swatches, colour, oncolour }: Props = $props();

  const isCustom = $derived(!Object.values(swatches).includes(colour));
</script>

<div class="row" role="group" aria-label={label}>
  {#each Object.entries(swatches) as [name, value] (name)}
    <button
      aria-label={name}
      title={name}
      aria-pressed={value === colour}
      onclick={() => oncolour(value)}
    >
      <span class={{ checked: value === 'transparent' }} style:background-color={value}></span>
    </button>
  {/each}
  <label class={{ selected: isCustom }} title="Another colour">
    <span class={{ wheel: !isCustom }} style:background-color={colour}></span>
    <input
      type="color"
      aria-label="Another colour"
      value={colour === 'transparent' ? '#ffffff' : colour}
      onchange={({ currentTarget }) => oncolour(currentTarget.value)}
    />
  </label>
</div>

<style>
  div {
    gap: 0;
  }
  button,
  label {
    position: relative;
    display: grid;
    place-items: center;
    width: 26px;
    height: 26px;
    padding: 0;
    border: 2px solid transparent;
    border-radius: 50%;
    background: none;
  }
  [aria-pressed='true'],
  .selected {
    border-color: var(--accent-text);
  }
  label:has(:focus-visible) {
    outline: 2px solid var(--accent-text);
  }
  span {
    width: 18px;
    height: 18px;
    border: 1px solid var(--muted);
    border-radius: 50%;
    background-clip: padding-box;
  }
  .checked {
    background-image: repeating-conic-gradient(#999 0 25%, white 0 50%);
    background-size: 8px 8px;
  }
  .wheel {
    background-image: conic-gradient(in hsl longer hue, red, red);
  }
  input {
    position: absolute;
    inset: -2px;
    width: 26px;
    height: 26px;
    opacity: 0;
  }
</style>
