<!-- The tools, the style and undo, as items of the parent's row. -->
<script lang="ts">
  import Circle from '@lucide/svelte/icons/circle';
  import EyeOff from '@lucide/svelte/icons/eye-off';
  import Highlighter from '@lucide/svelte/icons/highlighter';
  import MousePointer from '@lucide/svelte/icons/mouse-pointer-2';
  import MoveUpRight from '@lucide/svelte/icons/move-up-right';
  import Pencil from '@lucide/svelte/icons/pencil';
  import Redo from '@lucide/svelte/icons/redo-2';
  import Slash from '@lucide/svelte/icons/slash';
  import Square from '@lucide/svelte/icons/square';
  import Type from '@lucide/svelte/icons/type';
  import Undo from '@lucide/svelte/icons/undo-2';
  import ColourChoice from './ColourChoice.svelte';
  import type { AnnotationEditor } from './editor.svelte.ts';
  import { TOOL_NAMES, TOOLS } from './tools.ts';

  interface Props {
    editor: AnnotationEditor;
    /** Each is undefined if there is nothing to undo or redo. */
    onundo?: () => void;
    onredo?: () => void;
  }
  const { editor, onundo, onredo }: Props = $props();

  const ICONS = {
    select: MousePointer,
    arrow: MoveUpRight,
    line: Slash,
    rectangle: Square,
    ellipse: Circle,
    highlighter: Highlighter,
    pen: Pencil,
    text: Type,
    redaction: EyeOff,
  };
  const SWATCHES = {
    Red: '#e5202e',
    Yellow: '#ffd60a',
    Green: '#16a34a',
    Blue: '#2563eb',
    Black: '#111111',
    White: '#ffffff',
  };
  const THICKNESSES = { Thin: 2, Medium: 4, Thick: 6, 'Very thick': 10 };

  const thickness = $derived.by(() => {
    const { selection, host } = editor;
    return selection ? selection.shape.thickness / host.getUnitLength() : host.getStyle().thickness;
  });
</script>

<div class="row" role="group" aria-label="Tool">
  {#each TOOL_NAMES as tool (tool)}
    {const { label, key } = $derived(TOOLS[tool])}
    <button
      class="quiet icon"
      aria-label={label}
      aria-keyshortcuts={key}
      title="{label}  {key}"
      aria-pressed={editor.tool === tool}
      onclick={() => editor.selectTool(tool)}
    >
      {#if tool === 'step'}
        <span class="step" aria-hidden="true"></span>
      {:else}
        {const Icon = $derived(ICONS[tool])}
        <Icon />
      {/if}
    </button>
  {/each}
</div>
<span class="divider"></span>
<ColourChoice
  label="Colour"
  swatches={SWATCHES}
  colour={editor.colour}
  oncolour={(colour) => editor.setColour(colour)}
/>
<span class="divider"></span>
<div class="row" role="group" aria-label="Thickness and text size">
  {#each Object.entries(THICKNESSES) as [name, value] (name)}
    <button
      class="quiet icon narrow"
      aria-label={name}
      title={name}
      aria-pressed={Math.abs(thickness - value) < 0.01}
      onclick={() => editor.setThickness(value)}
    >
      <span class="dot" style:width="{value + 2}px"></span>
    </button>
  {/each}
</div>
<span class="divider"></span>
<div class="row">
  <button class="quiet icon" aria-label="Undo" title="Undo" disabled={!onundo} onclick={onundo}>
    <Undo />
  </button>
  <button class="quiet icon" aria-label="Redo" title="Redo" disabled={!onredo} onclick={onredo}>
    <Redo />
  </button>
</div>

<style>
  div {
    gap: 1px;
  }
  /* The tint alone has too little contrast to mark the choice. */
  button[aria-pressed='true'] {
    border-color: var(--accent-text);
  }
  button.narrow {
    width: 26px;
  }
  .dot {
    border-radius: 50%;
    background: currentColor;
    aspect-ratio: 1;
  }
  .step {
    width: 17px;
    height: 17px;
    border: 1.5px solid;
    border-radius: 50%;
    font-size: 10px;
    font-weight: 700;
    line-height: 14px;

    &::before {
      content: '1';
    }
  }
</style>
