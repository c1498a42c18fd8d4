<script lang="ts">
  import type { MagnifierTarget } from '../../electron/shared/ipc/magnifier-service.ts';
  import { callMain } from '../shared/bridge.ts';

  interface Props {
    target: MagnifierTarget | undefined;
    canFollowPointer: boolean;
  }
  const { target, canFollowPointer }: Props = $props();

  let windows: { id: number; title: string }[] = $state([]);
  const value = $derived(
    target?.kind === 'window'
      ? String(target.id)
      : target?.kind === 'region'
        ? 'marked'
        : 'pointer',
  );

  async function refreshWindows(): Promise<void> {
    windows = await callMain('listWindows');
  }

  function handleChange({ currentTarget }: { currentTarget: HTMLSelectElement }): void {
    const selectedValue = currentTarget.value;
    // The select shows the new value only once the main process has accepted it.
    currentTarget.value = value;
    currentTarget.blur();
    void callMain(
      'setMagnifierTarget',
      selectedValue === 'pointer' || selectedValue === 'region'
        ? selectedValue
        : Number(selectedValue),
    );
  }
  void refreshWindows();
</script>

<select
  aria-label="Show"
  {value}
  onchange={handleChange}
  onpointerenter={refreshWindows}
  onfocus={refreshWindows}
>
  <option value="pointer" disabled={!canFollowPointer}>
    {canFollowPointer ? 'Around the pointer' : 'Choose what to show'}
  </option>
  {#if value === 'marked'}<option value="marked">The region</option>{/if}
  <option value="region">Mark a region…</option>
  <optgroup label="Windows">
    {#each windows as { id, title } (id)}<option value={String(id)}>{title}</option>{/each}
  </optgroup>
</select>

<style>
  select {
    max-width: 170px;
  }
</style>
