<script lang="ts">
  import Pause from '@lucide/svelte/icons/pause';
  import Play from '@lucide/svelte/icons/play';
  import StepBack from '@lucide/svelte/icons/chevron-left';
  import StepForward from '@lucide/svelte/icons/chevron-right';
  import {
    findFrameIndex,
    formatTimestamp,
    type SequenceKind,
  } from '../../electron/shared/timeline.ts';
  import { ARROW_DIRECTIONS, isViewerKey } from '../shared/pointer-input.ts';
  import type { Player } from './player.svelte.ts';

  interface Props {
    player: Player;
    kind: SequenceKind;
  }
  const { player, kind }: Props = $props();

  const LARGE_STEP_FRAME_COUNT = 10;
  const isTimed = $derived(kind !== 'pages');
  const unit = $derived(isTimed ? 'frame' : 'page');
  const { timeline = new Float64Array(2), frameIndex, lastIndex, isPlaying } = $derived(player);
  const timestamp = $derived(formatTimestamp(timeline[frameIndex]));
  const position = $derived(
    `${isTimed ? 'Frame' : 'Page'} ${frameIndex + 1} of ${(lastIndex + 1).toString()}`,
  );

  function handleKeyDown(event: KeyboardEvent): void {
    if (!isViewerKey(event)) return;
    const { key, shiftKey, repeat, target } = event;
    // On the scrubber, whose value is a time, the arrows move by frames.
    const arrow = target instanceof HTMLInputElement ? ARROW_DIRECTIONS[key] : undefined;
    if (arrow) player.stepFrames((arrow.x - arrow.y) * (shiftKey ? LARGE_STEP_FRAME_COUNT : 1));
    else if (key === ',' || key === '.') player.stepFrames(key === ',' ? -1 : 1);
    else if (key === 'Home' || key === 'End') player.seekToFrame(key === 'Home' ? 0 : lastIndex);
    else if (key !== ' ' || !isTimed || target instanceof HTMLButtonElement) return;
    else if (!repeat) player.togglePlayback();
    event.preventDefault();
  }
</script>

<svelte:window onkeydown={handleKeyDown} />
<svelte:document onvisibilitychange={() => document.hidden && player.pausePlayback()} />

<div class="row" role="group" aria-label={isTimed ? 'Playback' : 'Pages'}>
  {#if isTimed}
    {const label = $derived(isPlaying ? 'Pause' : 'Play')}
    <button
      class="quiet icon"
      aria-label={label}
      title="{label}  Space"
      onclick={() => player.togglePlayback()}
    >
      {#if isPlaying}<Pause />{:else}<Play />{/if}
    </button>
  {/if}
  <button
    class="quiet icon"
    aria-label="Previous {unit}"
    title="Previous {unit}  ,"
    onclick={() => player.stepFrames(-1)}
  >
    <StepBack />
  </button>
  <button
    class="quiet icon"
    aria-label="Next {unit}"
    title="Next {unit}  ."
    onclick={() => player.stepFrames(1)}
  >
    <StepForward />
  </button>
  <input
    class="spacer"
    type="range"
    aria-label="Position"
    aria-valuetext={isTimed ? `${timestamp}, ${position}` : position}
    max={timeline[lastIndex]}
    step={isTimed ? 'any' : 1}
    value={timeline[frameIndex]}
    style:--progress="{(100 * timeline[frameIndex]) / (timeline[lastIndex] || 1)}%"
    oninput={({ currentTarget }) =>
      player.seekToFrame(findFrameIndex(timeline, currentTarget.valueAsNumber + 0.001))}
  />
  {#if isTimed}
    <span class="figures">{timestamp} / {formatTimestamp(timeline[lastIndex + 1])}</span>
  {/if}
  <span class="figures muted position" style:--digit-count={2 * String(lastIndex + 1).length}>
    {position}
  </span>
</div>

<style>
  div {
    gap: 2px;
    padding: 4px 12px 4px 8px;
    border-top: 1px solid var(--line);
    background: var(--surface);
  }
  input {
    min-width: 0;
    height: 24px;
    margin: 0 10px;
    border-radius: 7px;
    appearance: none;
    background: linear-gradient(90deg, var(--accent-text) var(--progress), var(--control-line) 0)
      center / 100% 4px no-repeat;

    &::-webkit-slider-thumb {
      width: 16px;
      height: 16px;
      border-radius: 50%;
      appearance: none;
      background: var(--accent-text);
    }
  }
  /* A fixed width keeps the scrubber still while the number grows. */
  .position {
    min-width: calc(var(--digit-count) * 1ch + 5.6em);
    text-align: right;
  }
</style>
