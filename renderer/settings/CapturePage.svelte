<script lang="ts">
  import {
    CAPTURE_NAME_FIELDS,
    describeTemplateError,
  } from '../../electron/shared/capture-name.ts';
  import { AFTER_CAPTURE_ACTIONS } from '../../electron/shared/ipc/actions.ts';
  import { OCR_LANGUAGE_PATTERN } from '../../electron/shared/recognised-text.ts';
  import { app } from '../shared/app.svelte.ts';
  import { callMain } from '../shared/bridge.ts';
  import PathField from './PathField.svelte';
  import SwitchField from './SwitchField.svelte';
  import TextField from './TextField.svelte';

  const ACTION_LABELS = {
    open: 'Open it in the viewer',
    copy: 'Copy it to the clipboard',
    save: 'Save it to a folder',
    pin: 'Pin it on top of other windows',
  };

  const { afterCapture } = $derived(app.settings);

  function setAction(action: keyof typeof ACTION_LABELS, isOn: boolean): void {
    void callMain('changeSettings', {
      afterCapture: AFTER_CAPTURE_ACTIONS.filter((other) =>
        other === action ? isOn : afterCapture.includes(other),
      ),
    });
  }

  const describeLanguageError = (text: string): string | undefined =>
    OCR_LANGUAGE_PATTERN.test(text)
      ? undefined
      : 'Enter a language code such as eng, or several such as eng+deu.';
</script>

<SwitchField
  label="Adjust a region with handles, and capture it with Enter"
  isOn={app.settings.adjustRegion}
  onchange={(adjustRegion) => callMain('changeSettings', { adjustRegion })}
/>
<h3>After a capture</h3>
{#each AFTER_CAPTURE_ACTIONS as action (action)}
  <SwitchField
    label={ACTION_LABELS[action]}
    isOn={afterCapture.includes(action)}
    isDisabled={afterCapture.every((other) => other === action)}
    onchange={(isOn) => setAction(action, isOn)}
  />
{/each}
<p class="muted">
  At least one stays on. Copying and saving use the size and model in the viewer's bottom bar.
</p>
{#if afterCapture.includes('save')}
  <PathField
    label="Folder"
    path={app.settings.captureDirectory}
    defaultText="Your pictures folder"
    onchoose={() => callMain('chooseCaptureDirectory')}
  />
  <TextField
    label="File name"
    value={app.settings.captureName}
    maxLength={200}
    describeError={describeTemplateError}
    onchange={(captureName) => callMain('changeSettings', { captureName })}
  >
    Fields: {CAPTURE_NAME_FIELDS.join(' ')}. End with .jpg or .webp for a format other than PNG.
  </TextField>
{/if}
<h3>Copying text</h3>
<TextField
  label="Language"
  value={app.settings.ocrLanguage}
  maxLength={60}
  describeError={describeLanguageError}
  onchange={(ocrLanguage) => callMain('changeSettings', { ocrLanguage })}
>
  English (eng) is included. Another language, such as deu or eng+deu, needs its Tesseract data
  file.
</TextField>
