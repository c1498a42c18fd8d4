<!-- Undo and redo, which also work when the last image has been removed. -->
<script lang="ts">
  import { app, handleMenuCommands } from '../shared/app.svelte.ts';
  import { callMain } from '../shared/bridge.ts';
  import { getKeyLetter, isTextField } from '../shared/pointer-input.ts';

  function runCommand(command: 'undo' | 'redo'): void {
    if (isTextField(document.activeElement)) document.execCommand(command);
    else if (!app.showsBatch && !document.querySelector('dialog[open]'))
      void callMain(`${command}Change`);
  }
  handleMenuCommands({ undo: () => runCommand('undo'), redo: () => runCommand('redo') });

  /** The menu has Ctrl+Z and Ctrl+Shift+Z. A field handles Ctrl+Y itself. */
  function handleKeyDown(event: KeyboardEvent): void {
    const isRedo = event.ctrlKey && !event.altKey && !event.shiftKey && getKeyLetter(event) === 'Y';
    if (isRedo && !isTextField(document.activeElement)) runCommand('redo');
  }
</script>

<svelte:window onkeydown={handleKeyDown} />
