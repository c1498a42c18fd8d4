<script lang="ts">
  import type { Size } from '../../electron/shared/geometry.ts';
  import { isValidScale, scaleSize } from '../../electron/shared/scale-mapping.ts';
  import {
    DEFAULT_SCALE,
    getTargetScale,
    type TargetSize,
  } from '../../electron/shared/target-size.ts';
  import { app } from './app.svelte.ts';
  import { callMain } from './bridge.ts';
  import NumberField from './NumberField.svelte';

  interface Props {
    /** A batch has no single size, so its conversions between measures use the default. */
    imageSize?: Size;
  }
  const { imageSize = { width: 1920, height: 1080 } }: Props = $props();

  const MEASURE_LABELS = { scale: 'Scale', width: 'Width', height: 'Height', fit: 'Fit in' };
  const { size } = $derived(app.settings);
  const setTargetSize = (targetSize: TargetSize): void =>
    void callMain('changeSettings', { size: targetSize });

  /** A size in pixels starts as the current output's. A scale returns to the one that was last selected. */
  function changeMeasure(by: TargetSize['by']): void {
    const lastScale = app.settings.lastScale ?? DEFAULT_SCALE;
    const scale = getTargetScale(size, imageSize);
    const outputSize = scaleSize(imageSize, isValidScale(scale) ? scale : lastScale);
    if (by === 'fit') setTargetSize({ by, ...outputSize });
    else setTargetSize({ by, value: by === 'scale' ? lastScale : outputSize[by] });
  }
</script>

<select aria-label="Size by" bind:value={() => size.by, changeMeasure}>
  {#each Object.entries(MEASURE_LABELS) as [name, label] (name)}<option value={name}>
      {label}
    </option>{/each}
</select>
{#if size.by === 'fit'}
  <NumberField
    label="Width"
    value={size.width}
    onvalue={(width) => setTargetSize({ ...size, width })}
  />
  <NumberField
    label="Height"
    value={size.height}
    onvalue={(height) => setTargetSize({ ...size, height })}
  />
{:else}
  <NumberField
    label={MEASURE_LABELS[size.by]}
    value={size.value}
    isInteger={size.by !== 'scale'}
    onvalue={(value) => setTargetSize({ ...size, value })}
  />
{/if}
