<!-- The history's page in Settings. -->
<script lang="ts">
  import { onMount } from 'svelte';
  import { MAX_HISTORY_MEGABYTES, MIN_HISTORY_MEGABYTES } from '../../electron/shared/history.ts';
  import { app } from '../shared/app.svelte.ts';
  import { callMain } from '../shared/bridge.ts';
  import SwitchField from '../settings/SwitchField.svelte';
  import HistoryUsage from './HistoryUsage.svelte';

  // The user can cancel either change, so each control has its own value until the call ends.
  let isOn = $derived(app.settings.keepHistory);
  let megabytes = $derived(app.settings.historyMegabytes);

  async function setEnabled(requested: boolean): Promise<void> {
    isOn = requested;
    await callMain('setHistoryEnabled', isOn).finally(() => (isOn = app.settings.keepHistory));
  }

  /** Runs when the field is left or Enter is pressed, since a partly typed limit would delete entries. */
  async function setLimit({ currentTarget }: { currentTarget: HTMLInputElement }): Promise<void> {
    if (!currentTarget.reportValidity()) return;
    await callMain('setHistoryLimit', megabytes).finally(
      () => (megabytes = app.settings.historyMegabytes),
    );
  }

  onMount(() => void callMain('loadHistory'));
</script>

<SwitchField label="Keep a history of captures" {isOn} onchange={setEnabled} />
<p class="muted">
  Captures and their edits are stored on this computer, where only your account can read them.
  Redacted pixels are not kept. Turning this off deletes the history.
</p>
<label class="row">
  <span class="spacer">Size limit in MB</span>
  <input
    type="number"
    required
    min={MIN_HISTORY_MEGABYTES}
    max={MAX_HISTORY_MEGABYTES}
    bind:value={megabytes}
    onchange={setLimit}
  />
</label>
<p class="muted">Past the limit, the oldest captures are deleted.</p>
<h3>Stored</h3>
<HistoryUsage />

<style>
  input {
    width: 100px;
  }
</style>
