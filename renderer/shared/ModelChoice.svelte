<script lang="ts">
  import { DURATION_CONDITIONS, MODEL_DESCRIPTIONS } from '../../electron/shared/shipped-models.ts';
  import { app } from './app.svelte.ts';
  import { callMain } from './bridge.ts';

  /** Keyed by option values that are neither a model's name nor a path. */
  const ACTIONS: Partial<Record<string, () => unknown>> = {
    '?learn': () => callMain('learnDictionary'),
    '?dictionary': () => callMain('importModel', 'dictionary'),
    '?directory': () => callMain('importModel', 'directory'),
  };

  function handleChange({ currentTarget }: { currentTarget: HTMLSelectElement }): void {
    const model = currentTarget.value;
    // The select shows the new value only once the main process has accepted it.
    currentTarget.value = app.settings.model;
    void (ACTIONS[model]?.() ?? callMain('changeSettings', { model }));
  }
</script>

<label class="row muted">
  Model
  <select aria-label="Model" value={app.settings.model} onchange={handleChange}>
    <button><selectedcontent></selectedcontent></button>
    <optgroup>
      <legend>Times are for {DURATION_CONDITIONS}</legend>
      {#each MODEL_DESCRIPTIONS as { name, purpose, typicalSeconds } (name)}
        <option value={name}>
          <span class="name">{name}</span>
          <small class="spacer">{purpose}</small>
          <small class="figures">{typicalSeconds} s</small>
        </option>
      {/each}
      {#each app.settings.importedModels as model (model)}
        <option value={model} title={model}>{model.split(/[\\/]/).at(-1)}</option>
      {/each}
    </optgroup>
    <hr />
    <option value="?learn">Learn from screenshots…</option>
    <option value="?dictionary">Open a dictionary…</option>
    <option value="?directory">Open a model folder…</option>
  </select>
</label>

<style>
  select,
  ::picker(select) {
    appearance: base-select;
  }
  select {
    align-items: center;
    max-width: 130px;
    color: var(--text);
  }
  select > button {
    display: contents;
  }
  select::picker-icon {
    content: '';
    flex: none;
    width: 7px;
    height: 7px;
    margin: -4px 2px 0 4px;
    border: solid;
    border-width: 0 2px 2px 0;
    rotate: 45deg;
  }
  ::picker(select) {
    margin-block: 4px;
    padding: 4px;
    border: 1px solid var(--line);
    border-radius: 9px;
    background: var(--raised);
    box-shadow: var(--shadow);
  }
  selectedcontent {
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;

    :global(small) {
      display: none;
    }
  }
  option {
    min-height: 30px;
    padding: 0 8px;
    border-radius: 6px;
  }
  option .name {
    width: 70px;
  }
  legend {
    padding: 4px 8px;
  }
  legend,
  small {
    color: var(--muted);
    font-size: 12px;
    font-weight: normal;
  }
  hr {
    margin: 4px 0;
    border: 0;
    border-top: 1px solid var(--line);
  }
</style>
