<script lang="ts">
  import { MAX_QUALITY } from '../../electron/shared/formats.ts';
  import { listTargets } from '../../electron/shared/ipc/batch-fields.ts';
  import type { BatchSummary } from '../../electron/shared/ipc/batch-state.ts';
  import { app } from '../shared/app.svelte.ts';
  import { callMain } from '../shared/bridge.ts';
  import ModelChoice from '../shared/ModelChoice.svelte';
  import RestoreChoice from '../shared/RestoreChoice.svelte';
  import SizeChoice from '../shared/SizeChoice.svelte';
  import OptionCheckbox from './OptionCheckbox.svelte';
  import OptionField from './OptionField.svelte';

  interface Props {
    batch: BatchSummary;
    disabled: boolean;
  }
  const { batch, disabled }: Props = $props();

  const MAX_INPUT_WIDTH = 1_000_000;
  const FORMAT_LABELS: Record<typeof app.settings.batchFormat, string> = {
    usual: 'Automatic',
    same: 'Same as input',
    png: 'PNG',
    jpeg: 'JPEG',
    webp: 'WebP',
    avif: 'AVIF',
    tiff: 'TIFF',
    gif: 'GIF',
  };
  const { destination } = $derived(batch);
  const destinationValue = $derived(typeof destination === 'string' ? destination : 'chosen');
  const hasScaleInName = $derived(destination === 'beside' || listTargets(app.settings).length > 1);

  function handleDestinationChange({ currentTarget }: { currentTarget: HTMLSelectElement }): void {
    const selectedValue = currentTarget.value as 'sibling' | 'beside' | 'directory';
    // The select shows the new value only once the main process has accepted it.
    currentTarget.value = destinationValue;
    void callMain('setBatchDestination', selectedValue);
  }
</script>

<fieldset {disabled} aria-label="Options">
  <div class="row" role="group" aria-labelledby="batch-inputs">
    <b id="batch-inputs">Inputs</b>
    <OptionField
      name="batchExclude"
      label="Exclude"
      placeholder="Such as drafts; *.gif"
      width={190}
      title="Globs of files and folders to leave out, separated by semicolons"
    />
    <OptionField
      name="batchMaxInputWidth"
      label="Skip if wider than"
      placeholder="No limit"
      width={92}
      max={MAX_INPUT_WIDTH}
      title="In pixels"
    />
    <OptionCheckbox
      name="batchSkipHidpi"
      label="Skip high-density"
      title="Skip images of 144 ppi or more, and those with a name like icon@2x.png"
    />
    <OptionCheckbox
      name="batchVideo"
      label="Include videos"
      title="Convert the videos in the folders too. This needs ffmpeg"
    />
  </div>
  <div class="row" role="group" aria-labelledby="batch-outputs">
    <b id="batch-outputs">Outputs</b>
    <span class="row"><SizeChoice /></span>
    {#if app.settings.size.by === 'scale'}
      <OptionField
        name="batchExtraScales"
        label="Also at"
        placeholder="None"
        width={64}
        title="More scales, such as 3,4. Each gives another output"
      />
    {/if}
    <RestoreChoice />
    <ModelChoice />
    <label
      class="row muted"
      title="Automatic is PNG, but animations and pages keep their own format"
    >
      Format
      <select
        bind:value={
          () => app.settings.batchFormat,
          (batchFormat) => callMain('changeSettings', { batchFormat })
        }
      >
        {#each Object.entries(FORMAT_LABELS) as [value, label] (value)}<option {value}>
            {label}
          </option>{/each}
      </select>
    </label>
    <OptionField
      name="batchQuality"
      label="Quality"
      placeholder="Auto"
      width={72}
      max={MAX_QUALITY}
      title="From 1 to 100, for JPEG and video. It makes WebP and AVIF lossy"
    />
    <OptionCheckbox
      name="batchOptimize"
      label="Optimise"
      title="Write the smallest image file that looks the same"
    />
  </div>
  <div class="row" role="group" aria-labelledby="batch-files">
    <b id="batch-files">Files</b>
    <label class="row muted">
      Save
      <select value={destinationValue} onchange={handleDestinationChange}>
        <option value="sibling">in a new folder beside it</option>
        <option value="beside">beside each image</option>
        {#if typeof destination === 'object'}
          <option value="chosen" title={destination.directory}>
            in {destination.directory.split(/[\\/]/).at(-1)}
          </option>
        {/if}
        <option value="directory">in another folder…</option>
      </select>
    </label>
    <OptionField
      name="batchName"
      label="Name"
      placeholder={hasScaleInName ? '{name}@{scale}x' : '{name}'}
      width={140}
      title={'From {name}, {scale}, {width}, {height} and {model}'}
    />
    <OptionCheckbox
      name="batchKeepMtime"
      label="Keep dates"
      title="Give each output its input's modification time"
    />
    <label
      class="row muted"
      title="Make every output again, and replace any file at an output path"
    >
      <input
        type="checkbox"
        bind:checked={() => batch.overwrite, (value) => callMain('setBatchOverwrite', value)}
      />
      Replace files
    </label>
  </div>
</fieldset>

<style>
  fieldset {
    display: grid;
    gap: 6px;
    min-width: 0;
    margin: 0;
    padding: 8px 16px;
    border: 0;
    border-top: 1px solid var(--line);
  }
  div {
    flex-wrap: wrap;
    gap: 6px 14px;
    padding-left: 70px;
  }
  b {
    width: 56px;
    margin-left: -70px;
    font-weight: 600;
  }
  select {
    max-width: 200px;
    color: var(--text);
  }
</style>
