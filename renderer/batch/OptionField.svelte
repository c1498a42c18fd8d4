<!-- A setting that may be left empty. A number is then stored as 0. -->
<script lang="ts">
  import { findBatchSettingError } from '../../electron/shared/ipc/batch-fields.ts';
  import { app } from '../shared/app.svelte.ts';
  import { callMain } from '../shared/bridge.ts';

  interface Props {
    name: 'batchName' | 'batchExtraScales' | 'batchExclude' | 'batchQuality' | 'batchMaxInputWidth';
    label: string;
    title: string;
    placeholder: string;
    /** In CSS pixels. */
    width: number;
    /** Set for a number. */
    max?: number;
  }
  const { name, label, title, placeholder, width, max }: Props = $props();

  const isInvalid = $derived(findBatchSettingError(app.settings)?.name === name);

  function handleChange({ currentTarget }: { currentTarget: HTMLInputElement }): void {
    const value = max
      ? Math.min(max, Math.max(0, Math.round(currentTarget.valueAsNumber) || 0))
      : currentTarget.value.trim();
    currentTarget.value = String(value || '');
    void callMain('changeSettings', { [name]: value });
  }
</script>

<label class="row muted" {title}>
  {label}
  <input
    {...max ? { type: 'number', min: 1, max } : { type: 'text', maxlength: 200 }}
    {placeholder}
    style:width="{width}px"
    aria-invalid={isInvalid}
    aria-describedby={isInvalid ? 'batch-status' : undefined}
    value={app.settings[name] || ''}
    onchange={handleChange}
  />
</label>

<style>
  label input {
    color: var(--text);

    &::placeholder {
      color: var(--muted);
      font-style: italic;
    }
    &[aria-invalid='true'] {
      border-color: var(--danger);
    }
  }
</style>
