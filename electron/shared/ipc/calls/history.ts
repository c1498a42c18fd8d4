/** The calls of the History dialog and of its Settings page. */
import * as z from 'zod/mini';
import { MAX_QUERY_LENGTH } from '../../history.ts';
import type { EntrySummary } from '../history-service.ts';
import { HISTORY_SETTINGS } from '../history-settings.ts';
import { defineCall } from './define-call.ts';

const entryId = z.string().check(z.maxLength(255));

export const HISTORY_CALLS = {
  setHistoryVisible: defineCall(z.boolean()),
  /** Publishes AppState.history, also while the history is off. */
  loadHistory: defineCall(),
  searchHistory: defineCall(z.string().check(z.maxLength(MAX_QUERY_LENGTH))).withResult<
    EntrySummary[]
  >(),
  /** Gives a data URL, or undefined if the entry is damaged or has been deleted. */
  readHistoryThumbnail: defineCall(entryId).withResult<string | undefined>(),
  openHistoryEntry: defineCall(entryId),
  deleteHistoryEntry: defineCall(entryId),
  // Each of these asks before it deletes entries.
  clearHistory: defineCall(),
  setHistoryEnabled: defineCall(z.boolean()),
  setHistoryLimit: defineCall(HISTORY_SETTINGS.historyMegabytes),
};
