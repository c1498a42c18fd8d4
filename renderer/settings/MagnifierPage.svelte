<script lang="ts">
  import { FILTER_LABELS } from '../../electron/shared/ipc/actions.ts';
  import {
    DOCK_SIZE_RANGE,
    LENS_WIDTH_RANGE,
    MAX_ZOOM,
    MIN_ZOOM,
  } from '../../electron/shared/magnifier.ts';
  import { app } from '../shared/app.svelte.ts';
  import { callMain } from '../shared/bridge.ts';
  import SelectField from './SelectField.svelte';
  import SwitchField from './SwitchField.svelte';

  const SWITCHES = [
    ['showClicks', 'Show clicks'],
    ['outlineSource', 'Outline the magnified area'],
    ['followTyping', 'Follow typing'],
    ['refineAtRest', 'Refine a still view with the quality model'],
  ] as const;
</script>

<label class="row">
  <span class="spacer">Zoom to start with: {app.settings.magnifierZoom}×</span>
  <input
    type="range"
    min={MIN_ZOOM}
    max={MAX_ZOOM}
    step="0.25"
    bind:value={
      () => app.settings.magnifierZoom,
      (magnifierZoom) => callMain('changeSettings', { magnifierZoom })
    }
  />
</label>
<label class="row">
  <span class="spacer">Lens size</span>
  <input
    type="range"
    {...LENS_WIDTH_RANGE}
    bind:value={
      () => app.settings.lensWidth, (lensWidth) => callMain('changeSettings', { lensWidth })
    }
  />
</label>
<SelectField
  label="Lens shape"
  value={app.settings.lensShape}
  options={{ rectangular: 'Rectangular', round: 'Round' }}
  onchange={(lensShape) => callMain('changeSettings', { lensShape })}
/>
<label class="row">
  <span class="spacer">Dock size</span>
  <input
    type="range"
    {...DOCK_SIZE_RANGE}
    bind:value={() => app.settings.dockSize, (dockSize) => callMain('changeSettings', { dockSize })}
  />
</label>
<SelectField
  label="Dock edge"
  value={app.settings.dockEdge}
  options={{ top: 'Top', right: 'Right', bottom: 'Bottom', left: 'Left' }}
  onchange={(dockEdge) => callMain('changeSettings', { dockEdge })}
/>
<SelectField
  label="Colour filter"
  value={app.settings.magnifierFilter}
  options={FILTER_LABELS}
  onchange={(magnifierFilter) => callMain('changeSettings', { magnifierFilter })}
/>
<SelectField
  label="Pointer"
  value={app.settings.magnifierPointer}
  options={{ arrow: 'Arrow', highlighted: 'Highlighted arrow', hidden: 'Hidden' }}
  onchange={(magnifierPointer) => callMain('changeSettings', { magnifierPointer })}
/>
{#each SWITCHES as [name, label] (name)}
  <SwitchField
    {label}
    isOn={app.settings[name]}
    onchange={(isOn) => callMain('changeSettings', { [name]: isOn })}
  />
{/each}
