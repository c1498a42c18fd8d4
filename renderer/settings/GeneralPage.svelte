<script lang="ts">
  import { onMount } from 'svelte';
  import { app } from '../shared/app.svelte.ts';
  import { callMain } from '../shared/bridge.ts';
  import SelectField from './SelectField.svelte';
  import SwitchField from './SwitchField.svelte';

  const THEME_LABELS = { system: 'Follow the system', light: 'Light', dark: 'Dark' };

  let launchesAtLogin = $state(false);

  async function readLaunchAtLogin(): Promise<void> {
    launchesAtLogin = await callMain('getLaunchAtLogin');
  }

  /** The system may refuse, so its answer is read back. */
  function setLaunchAtLogin(isOn: boolean): Promise<void> {
    launchesAtLogin = isOn;
    return callMain('setLaunchAtLogin', isOn).finally(readLaunchAtLogin);
  }

  onMount(readLaunchAtLogin);
</script>

<SelectField
  label="Appearance"
  value={app.settings.theme}
  options={THEME_LABELS}
  onchange={(theme) => callMain('changeSettings', { theme })}
/>
<SwitchField
  label="Stay in the tray when the window is closed"
  isOn={app.settings.stayInTray}
  onchange={(stayInTray) => callMain('changeSettings', { stayInTray })}
/>
<SwitchField
  label="Launch in the tray at login"
  isOn={launchesAtLogin}
  onchange={setLaunchAtLogin}
/>
