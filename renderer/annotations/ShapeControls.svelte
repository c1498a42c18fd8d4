<!-- The editor's keys, and the selected shape's handles. These are elements, so that no copy of a canvas has them. -->
<script lang="ts">
  import { onDestroy } from 'svelte';
  import { padRect, type Point } from '../../electron/shared/geometry.ts';
  import { getPositionStyle } from '../shared/pointer-input.ts';
  import { handleEditorKeyDown, handleEditorKeyUp } from './editor-keys.ts';
  import type { AnnotationEditor } from './editor.svelte.ts';
  import { listHandles } from './shape-edits.ts';
  import { getShapeBounds } from './shape-geometry.ts';
  import { TOOLS } from './tools.ts';
  import TextField from './TextField.svelte';

  interface Props {
    editor: AnnotationEditor;
  }
  const { editor }: Props = $props();

  const selection = $derived(editor.selection);
  const transform = $derived(editor.host.getTransform());
  const zoom = $derived(transform.zoom / devicePixelRatio);
  const toLogicalPoint = ({ x, y }: Point): Point => ({
    x: transform.x / devicePixelRatio + x * zoom,
    y: transform.y / devicePixelRatio + y * zoom,
  });

  /** For a screen reader. */
  const description = $derived.by(() => {
    if (editor.hasDraft) return '';
    const { tool, shapes } = editor;
    if (!selection)
      return tool === 'select' ? '' : `${TOOLS[tool].label}. Drag, or press Enter to add one.`;
    const { index, shape } = selection;
    const { x, y, width, height } = getShapeBounds(shape);
    const [left, top, ...size] = [x, y, width, height].map(Math.round);
    return `${TOOLS[shape.kind].label} ${shape.text ?? ''}, ${index + 1} of ${shapes.length}, ${size.join(' by ')} at ${left}, ${top}. Arrow keys move it, and resize it with Alt.`;
  });

  function handleKeyDown(event: KeyboardEvent): void {
    if (!handleEditorKeyDown(editor, event)) return;
    event.preventDefault();
    // Esc also cancels a job.
    if (event.key !== 'Escape') event.stopPropagation();
  }

  onDestroy(() => editor.commitDraft());
</script>

<svelte:window
  onkeydowncapture={handleKeyDown}
  onkeyup={(event) => handleEditorKeyUp(editor, event)}
/>

{#if selection}
  {const { index, shape } = $derived(selection)}
  {#if editor.isEditingText}
    <TextField {editor} {index} {shape} {zoom} position={toLogicalPoint(shape.points[0])} />
  {:else}
    {#if shape.kind !== 'line' && shape.kind !== 'arrow'}
      {const bounds = $derived(getShapeBounds(shape))}
      {const size = $derived({ width: bounds.width * zoom, height: bounds.height * zoom })}
      <div
        class="box"
        style={getPositionStyle(padRect({ ...toLogicalPoint(bounds), ...size }, 1), 1)}
      ></div>
    {/if}
    {#each listHandles(shape).map(toLogicalPoint) as { x, y }, handleIndex (handleIndex)}
      <div class="handle" style:left="{x}px" style:top="{y}px"></div>
    {/each}
  {/if}
{/if}
<div class="description" aria-live="polite">{description}</div>

<style>
  div {
    position: absolute;
    pointer-events: none;
  }
  .box {
    outline: 1px dashed white;
    box-shadow: 0 0 0 1px var(--accent);
  }
  .handle {
    width: 12px;
    height: 12px;
    border: 2px solid var(--accent);
    border-radius: 50%;
    background: white;
    translate: -50% -50%;
  }
  .description {
    width: 1px;
    height: 1px;
    overflow: hidden;
    clip-path: inset(50%);
  }
</style>
