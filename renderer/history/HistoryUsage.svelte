<!-- What the history holds, and the button that clears it. -->
<script lang="ts">
  import { formatCaptureCount } from '../../electron/shared/history.ts';
  import type { HistorySummary } from '../../electron/shared/ipc/history-service.ts';
  import { formatByteCount } from '../../electron/shared/units.ts';
  import { app } from '../shared/app.svelte.ts';
  import { callMain } from '../shared/bridge.ts';

  function describeUsage(summary: HistorySummary): string {
    const { entryCount, byteCount, unrecognisedCount, unreadableCount, recognitionError } = summary;
    const limit = formatByteCount(app.settings.historyMegabytes * 1e6);
    return [
      `${formatCaptureCount(entryCount)}, ${formatByteCount(byteCount)} of ${limit}`,
      unrecognisedCount && `Reading the text of ${unrecognisedCount}…`,
      recognitionError && `Some text can't be searched: ${recognitionError}`,
      unreadableCount && `${unreadableCount} more can't be read: damaged, or from a newer Crispen`,
    ]
      .filter(Boolean)
      .join(' · ');
  }
</script>

<div class="row">
  <span class="spacer muted">{app.history ? describeUsage(app.history) : ''}</span>
  <button
    disabled={!app.history?.entryCount && !app.history?.unreadableCount}
    onclick={() => callMain('clearHistory')}
  >
    Clear…
  </button>
</div>
