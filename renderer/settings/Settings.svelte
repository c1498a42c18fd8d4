<script lang="ts">
  import HistoryPage from '../history/HistoryPage.svelte';
  import { app } from '../shared/app.svelte.ts';
  import { ARROW_DIRECTIONS } from '../shared/pointer-input.ts';
  import Dialog from '../shared/Dialog.svelte';
  import CapturePage from './CapturePage.svelte';
  import GeneralPage from './GeneralPage.svelte';
  import MagnifierPage from './MagnifierPage.svelte';
  import ShortcutsPage from './ShortcutsPage.svelte';
  import UpscalingPage from './UpscalingPage.svelte';

  interface Props {
    onclose: () => void;
  }
  const { onclose }: Props = $props();

  const PAGES = [
    { label: 'General', Page: GeneralPage },
    { label: 'Capture', Page: CapturePage },
    { label: 'History', Page: HistoryPage },
    { label: 'Upscaling', Page: UpscalingPage },
    { label: 'Magnifier', Page: MagnifierPage },
    { label: 'Shortcuts', Page: ShortcutsPage },
  ];

  const hasShortcutError = Object.values(app.shortcutErrors).some(Boolean);
  let pageIndex = $state(
    hasShortcutError ? PAGES.findIndex(({ Page }) => Page === ShortcutsPage) : 0,
  );
  const { label: pageLabel, Page } = $derived(PAGES[pageIndex]);
  const tabs: HTMLButtonElement[] = $state([]);

  function handleTabKeyDown({ key }: KeyboardEvent): void {
    const direction = ARROW_DIRECTIONS[key];
    if (!direction) return;
    pageIndex = (pageIndex + direction.x + direction.y + PAGES.length) % PAGES.length;
    tabs[pageIndex].focus();
  }
</script>

<Dialog title="Settings" width={700} {onclose}>
  <div class="pages">
    <div role="tablist" aria-label="Topics" aria-orientation="vertical">
      {#each PAGES as { label }, index (label)}
        <!-- svelte-ignore a11y_autofocus -->
        <button
          bind:this={tabs[index]}
          class="quiet"
          role="tab"
          aria-selected={index === pageIndex}
          tabindex={index === pageIndex ? 0 : -1}
          autofocus={index === pageIndex}
          onclick={() => (pageIndex = index)}
          onkeydown={handleTabKeyDown}
        >
          {label}
        </button>
      {/each}
    </div>
    {#key Page}<div role="tabpanel" aria-label={pageLabel}><Page /></div>{/key}
  </div>
</Dialog>

<style>
  .pages {
    display: grid;
    grid-template: minmax(0, 1fr) / 130px minmax(0, 1fr);
    gap: 16px;
    height: min(550px, 100vh - 130px);
  }
  [role='tablist'] {
    display: grid;
    align-content: start;
    gap: 2px;
  }
  [role='tab'] {
    justify-content: start;

    &[aria-selected='true'] {
      background: var(--accent-wash);
      color: var(--accent-text);
      font-weight: 600;
    }
  }
  /* The pages share these styles. The padding leaves room for a focus ring. */
  [role='tabpanel'] {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    align-content: start;
    gap: 4px;
    padding: 4px;
    overflow: auto;

    :global {
      .row {
        min-height: 32px;
      }
      select,
      input:is([type='range'], [type='text']) {
        width: 200px;
        margin: 0;
      }
      input[type='checkbox'] {
        width: 16px;
        height: 16px;
        margin: 0;
      }
      h3 {
        margin: 0;
        font-size: 13px;
      }
      h3:not(:first-child) {
        margin-top: 6px;
        padding-top: 12px;
        border-top: 1px solid var(--line);
      }
      p {
        margin: 0;
        font-size: 12px;
        overflow-wrap: anywhere;
        user-select: text;
      }
      .error-text::first-letter {
        text-transform: uppercase;
      }
    }
  }
</style>
