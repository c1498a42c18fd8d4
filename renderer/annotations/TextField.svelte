<!-- Stands in for a text annotation while it is typed, so that input methods and selection work. -->
<script lang="ts">
  import { onMount, untrack } from 'svelte';
  import { MAX_TEXT_LENGTH } from '../../electron/shared/annotations.ts';
  import type { Point } from '../../electron/shared/geometry.ts';
  import type { Shape } from '../../electron/shared/ipc/edits-schema.ts';
  import { getKeyLetter } from '../shared/pointer-input.ts';
  import { getContrastingColour, TEXT_OUTLINE_WIDTH } from './draw-overlay.ts';
  import type { AnnotationEditor } from './editor.svelte.ts';
  import { FONT_SIZE_RATIO, getFont, getTextDirection } from './text-layout.ts';

  interface Props {
    editor: AnnotationEditor;
    index: number;
    shape: Shape;
    /** In logical pixels, as is zoom. */
    position: Point;
    zoom: number;
  }
  const { editor, index, shape, position, zoom }: Props = $props();

  let field: HTMLTextAreaElement;
  onMount(() => {
    field.value = untrack(() => shape.text ?? '');
    field.focus({ preventScroll: true });
  });

  function handleKeyDown(event: KeyboardEvent): void {
    const { key, isComposing, shiftKey, ctrlKey, metaKey } = event;
    if (isComposing) return;
    const letter = (ctrlKey || metaKey) && !event.altKey ? getKeyLetter(event) : '';
    // A copy or a save must have the text.
    const isExport =
      letter === 'S' || (letter === 'C' && field.selectionStart === field.selectionEnd);
    const isEnd = key === 'Escape' || (key === 'Enter' && !shiftKey);
    if (isEnd) event.preventDefault();
    if (isEnd || isExport) editor.finishText();
  }
</script>

<textarea
  bind:this={field}
  aria-label="Annotation text"
  maxlength={MAX_TEXT_LENGTH}
  dir={getTextDirection(shape.text ?? '')}
  style:left="{position.x}px"
  style:top="{position.y}px"
  style:font={getFont(shape.thickness * FONT_SIZE_RATIO * zoom)}
  style:color={shape.colour}
  style:-webkit-text-stroke="{TEXT_OUTLINE_WIDTH}em {getContrastingColour(shape.colour)}"
  oninput={() => editor.setDraft(index, { ...shape, text: field.value })}
  onkeydown={handleKeyDown}
  onblur={() => editor.commitDraft()}></textarea>

<style>
  textarea {
    position: absolute;
    min-width: 2px;
    margin: -4px;
    padding: 4px;
    overflow: hidden;
    border: none;
    outline: 1px dashed white;
    outline-offset: 0;
    background: none;
    box-shadow: 0 0 0 1px var(--accent);
    field-sizing: content;
    paint-order: stroke;
    resize: none;
    text-rendering: geometricPrecision;
    white-space: pre;
  }
</style>
