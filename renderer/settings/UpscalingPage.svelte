<script lang="ts">
  import { app } from '../shared/app.svelte.ts';
  import { callMain } from '../shared/bridge.ts';
  import PathField from './PathField.svelte';
  import SelectField from './SelectField.svelte';
  import SwitchField from './SwitchField.svelte';

  const DEVICE_LABELS = {
    auto: 'The fastest',
    cpu: 'CPU',
    directml: 'DirectML',
    cuda: 'CUDA',
    coreml: 'Core ML',
    webgpu: 'WebGPU',
  };
  const options = $derived(
    Object.fromEntries(
      ['auto' as const, ...app.devices].map((device) => [device, DEVICE_LABELS[device]]),
    ) as Partial<typeof DEVICE_LABELS>,
  );
</script>

<SelectField
  label="Device"
  value={app.settings.device}
  {options}
  onchange={(device) => callMain('changeSettings', { device })}
/>
{#if app.engineError}
  <p class="error-text" role="alert">{app.engineError}</p>
{:else}
  <p class="muted">
    {app.device
      ? `The model is running on ${DEVICE_LABELS[app.device]}.`
      : 'The model is starting…'}
  </p>
{/if}
<SwitchField
  label="Keep EXIF (camera, author, location) in saved files"
  isOn={app.settings.keepExif}
  onchange={(keepExif) => callMain('changeSettings', { keepExif })}
/>
<h3>Video</h3>
<PathField
  label="ffmpeg"
  path={app.settings.ffmpegPath}
  defaultText="The one on the system's PATH"
  onchoose={() => callMain('chooseFfmpegPath')}
  onreset={() => callMain('clearFfmpegPath')}
/>
