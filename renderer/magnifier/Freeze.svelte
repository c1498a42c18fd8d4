<script lang="ts">
  import Copy from '@lucide/svelte/icons/copy';
  import Save from '@lucide/svelte/icons/save';
  import ScanText from '@lucide/svelte/icons/scan-text';
  import { cubicOut } from 'svelte/easing';
  import { prefersReducedMotion, Tween } from 'svelte/motion';
  import { listRedactions } from '../../electron/shared/figure.ts';
  import { createRectAtOrigin, type Point } from '../../electron/shared/geometry.ts';
  import { clampZoom, snapZoom } from '../../electron/shared/magnifier.ts';
  import { createView, type View } from '../../electron/shared/view.ts';
  import { drawOverlay } from '../annotations/draw-overlay.ts';
  import { createEditorAttachment, getToolCursor } from '../annotations/editor-pointer.ts';
  import { handleMenuCommands } from '../shared/app.svelte.ts';
  import { callMain } from '../shared/bridge.ts';
  import { overridePixelRatio } from '../shared/frame-scale.ts';
  import { getKeyLetter, getPhysicalPoint } from '../shared/pointer-input.ts';
  import { MagnifierConnection } from './connection.svelte.ts';
  import { FrozenAnnotations } from './frozen-annotations.svelte.ts';
  import { copyViewText, exportCanvas, type ImageAction } from './frozen-export.ts';
  import { drawSpotlight } from './spotlight.ts';
  import { getZoomFactor } from './zoom-input.ts';
  import AnnotationTools from '../annotations/AnnotationTools.svelte';
  import ShapeControls from '../annotations/ShapeControls.svelte';
  import LiveCanvas from './LiveCanvas.svelte';

  const HELP_TEXT =
    'Wheel: zoom · Drag: draw · Shift+drag: arrow · Space: pan again · S: spotlight · P: raw pixels · Ctrl+Z: undo · Ctrl+C: copy · Ctrl+S: save · Ctrl+Shift+C: copy text · H: tools · Esc: leave';
  const ZOOM_ANIMATION_MS = 220;
  const HINT_DURATION_MS = 3000;

  const connection = new MagnifierConnection<'freeze'>();
  overridePixelRatio(() => connection.area?.width);
  let requestedZoom = $derived(connection.state?.zoom ?? 1);
  let pointer = $derived(connection.state?.pointer ?? { x: 0, y: 0 });
  /** The pointer's position when drawing began. While this is set, the view doesn't pan. */
  let lockedAnchor: Point | undefined = $state.raw();
  let hint: { text: string } | undefined = $state.raw({ text: HELP_TEXT });
  let surface: HTMLElement;
  let isShown = $state(false);
  let isRaw = $state(false);
  let hasSpotlight = $state(false);
  let requestedActions: ImageAction[] = $state.raw([]);

  const zoom = Tween.of(() => (isShown ? snapZoom(requestedZoom) : 1), {
    duration: () => (prefersReducedMotion.current ? 0 : ZOOM_ANIMATION_MS),
    easing: cubicOut,
  });

  /** The pixel under the pointer stays there, so the view reaches the screen's edge when the pointer does. */
  function createViewAtZoom(viewZoom: number): View | undefined {
    const [area, anchor] = [connection.area, lockedAnchor ?? pointer];
    if (!area) return undefined;
    const point = {
      x: (anchor.x * area.width) / (area.width - 1),
      y: (anchor.y * area.height) / (area.height - 1),
    };
    return createView(area, viewZoom, area, point, point);
  }
  const view = $derived(createViewAtZoom(zoom.current));
  const annotations = new FrozenAnnotations(
    () => view!,
    () => connection.state!.annotationStyle,
    () => surface.focus(),
  );
  const { editor } = annotations;
  const redactions = $derived(listRedactions(annotations.shapes));
  const targetView = $derived.by(() => {
    const unredacted = createViewAtZoom(snapZoom(requestedZoom));
    return unredacted && { ...unredacted, redactions };
  });

  const drawAnnotations = $derived.by(() => {
    const [shapes, spotlightCentre] = [editor.drawnShapes, hasSpotlight && pointer];
    // A copy is taken from the next frame, so a request must cause one. So must a new pixel ratio.
    void [requestedActions, devicePixelRatio];
    return (context: CanvasRenderingContext2D, { x, y, zoom: scale, area }: View) => {
      if (spotlightCentre) drawSpotlight(context, spotlightCentre);
      const imageRect = { x: -x, y: -y, width: area.width * scale, height: area.height * scale };
      drawOverlay(context, { shapes, sourceRect: createRectAtOrigin(area), imageRect });
    };
  });

  $effect(() => void callMain('setEditingText', editor.isEditingText));
  $effect(() => {
    const timer =
      isShown && hint ? setTimeout(() => (hint = undefined), HINT_DURATION_MS) : undefined;
    return () => clearTimeout(timer);
  });
  handleMenuCommands({ finishText: () => editor.finishText() });

  function handleFrame(context: CanvasRenderingContext2D, isFinal: boolean): void {
    isShown = true;
    if (requestedActions.length === 0 || !isFinal) return;
    for (const action of requestedActions)
      void exportCanvas(context.canvas, action).then((text) => (hint = { text }));
    requestedActions = [];
  }

  function requestExport(action: ImageAction): void {
    if (!requestedActions.includes(action)) requestedActions = [...requestedActions, action];
  }

  async function copyText(): Promise<void> {
    // A redaction counts even in the middle of its drag.
    editor.commitDraft();
    const { source } = connection.tiles;
    if (!source || !targetView) return;
    hint = { text: 'Reading the text…' };
    const text = await copyViewText(source, targetView);
    hint = text ? { text } : undefined;
  }

  function handlePointerMove(event: PointerEvent): void {
    pointer = getPhysicalPoint(event, document.body);
  }

  function resumePanning(): void {
    editor.selectShape(undefined);
    lockedAnchor = undefined;
  }

  function handlePointerDown(event: PointerEvent): void {
    handlePointerMove(event);
    if (event.button !== 0) resumePanning();
    else if (surface.contains(event.target as Node)) lockedAnchor ??= pointer;
  }

  function changeZoom(event: KeyboardEvent | WheelEvent): void {
    requestedZoom = clampZoom(requestedZoom * getZoomFactor(event));
  }

  function handleKeyDown(event: KeyboardEvent): void {
    const { ctrlKey, metaKey, shiftKey, key, target } = event;
    const isButtonKey =
      (key === ' ' || key === 'Enter') &&
      (target as Element).matches?.('button:focus-visible, input');
    if (editor.isEditingText || isButtonKey || key === 'Tab') return;
    const keys = (ctrlKey || metaKey ? 'Ctrl+' : '') + getKeyLetter(event);
    if (keys === 'Ctrl+Y' || (keys === 'Ctrl+Z' && shiftKey)) annotations.redoChange();
    else if (keys === 'Ctrl+Z') annotations.undoChange();
    else if (keys === 'Ctrl+C' && shiftKey) void copyText();
    else if (keys === 'Ctrl+C') requestExport('copy');
    else if (keys === 'Ctrl+S') requestExport('save');
    else if (keys === 'S') hasSpotlight = !hasSpotlight;
    else if (keys === 'P') isRaw = !isRaw;
    else if (keys === 'H') hint = { text: HELP_TEXT };
    else if (keys === ' ') resumePanning();
    else changeZoom(event);
    event.preventDefault();
  }
</script>

<svelte:window
  onpointermove={handlePointerMove}
  onpointerdowncapture={handlePointerDown}
  onwheel={changeZoom}
  onkeydown={handleKeyDown}
/>

<main>
  <div
    bind:this={surface}
    class="surface"
    tabindex="-1"
    style:--tool-cursor={lockedAnchor || editor.tool !== 'pen' ? getToolCursor(editor) : undefined}
    {@attach isShown && createEditorAttachment(editor)}
  >
    <LiveCanvas
      {connection}
      {view}
      {targetView}
      {isRaw}
      drawOverlay={drawAnnotations}
      onframe={handleFrame}
    />
    {#if isShown}<ShapeControls {editor} />{/if}
  </div>
  {#if hint}<p class="tag" role="status">{hint.text}</p>{/if}
  {#if isShown}
    <div class={['tools', { shown: hint?.text === HELP_TEXT }]} role="group" aria-label="Annotate">
      <div class="panel row">
        <AnnotationTools
          {editor}
          onundo={annotations.canUndo ? annotations.undoChange : undefined}
          onredo={annotations.canRedo ? annotations.redoChange : undefined}
        />
        <span class="divider"></span>
        <button
          class="quiet icon"
          aria-label="Copy"
          title="Copy  Ctrl+C"
          onclick={() => requestExport('copy')}
        >
          <Copy />
        </button>
        <button
          class="quiet icon"
          aria-label="Save"
          title="Save  Ctrl+S"
          onclick={() => requestExport('save')}
        >
          <Save />
        </button>
        <button
          class="quiet icon"
          aria-label="Copy text"
          title="Copy text  Ctrl+Shift+C"
          onclick={copyText}
        >
          <ScanText />
        </button>
      </div>
    </div>
  {/if}
</main>

<style>
  main,
  .surface {
    position: absolute;
    inset: 0;
    overflow: clip;
    outline: none;
    background: black;
  }
  .surface {
    cursor: var(--shape-cursor, var(--tool-cursor, default));
    touch-action: none;
  }
  p,
  .tools {
    position: absolute;
    inset: auto 0 0;
    width: fit-content;
    max-width: 94%;
    margin: 0 auto;
  }
  p {
    bottom: 58px;
    text-align: center;
    white-space: normal;
  }
  /* An audience sees the tools only with the help, or the pointer or the focus is on them. */
  .tools {
    padding-bottom: 8px;
    opacity: 0;

    &:hover,
    &:has(:focus-visible),
    &.shown {
      opacity: 1;
    }
  }
  .panel {
    flex-wrap: wrap;
    gap: 2px;
    padding: 4px;
  }
</style>
