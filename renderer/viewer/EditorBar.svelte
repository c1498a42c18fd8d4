<script lang="ts">
  import AnnotationTools from '../annotations/AnnotationTools.svelte';
  import type { AnnotationEditor } from '../annotations/editor.svelte.ts';
  import { app, handleMenuCommands } from '../shared/app.svelte.ts';
  import { callMain } from '../shared/bridge.ts';
  import type { DocumentEdits } from './document-edits.svelte.ts';
  import PaddingChoice from './PaddingChoice.svelte';

  interface Props {
    editor: AnnotationEditor;
    edits: DocumentEdits;
    isDisabled: boolean;
  }
  const { editor, edits, isDisabled }: Props = $props();

  /** An index that was selected before an undo may be that of another shape after it. */
  const prepareForUndo = (): void => void (editor.isEditingText || editor.cancelEditing());
  handleMenuCommands({ undo: prepareForUndo, redo: prepareForUndo });

  const createUndoHandler = (name: 'undoChange' | 'redoChange') => (): void => {
    prepareForUndo();
    void callMain(name);
  };
</script>

<fieldset class="row" aria-label="Annotate" disabled={isDisabled}>
  <AnnotationTools
    {editor}
    onundo={app.canUndo ? createUndoHandler('undoChange') : undefined}
    onredo={app.canRedo ? createUndoHandler('redoChange') : undefined}
  />
  <span class="divider"></span>
  <PaddingChoice
    padding={edits.current.padding}
    onpadding={(padding) => edits.changeEdits({ padding })}
  />
</fieldset>

<style>
  fieldset {
    flex-wrap: wrap;
    gap: 2px;
    min-width: 0;
    margin: 0;
    padding: 4px 8px;
    border: none;
    border-bottom: 1px solid var(--line);
    background: var(--surface);
  }
</style>
