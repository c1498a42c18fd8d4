/** The calls of the batch view. */
import * as z from 'zod/mini';
import { BATCH_ACTIONS, type BatchRow } from '../batch-state.ts';
import { defineCall, id, path } from './define-call.ts';

export const BATCH_CALLS = {
  chooseBatchDirectories: defineCall(),
  queuePaths: defineCall(z.array(path)),
  setBatchVisible: defineCall(z.boolean()),
  applyBatchAction: defineCall(z.enum(BATCH_ACTIONS)),
  /** `directory` opens a dialog. */
  setBatchDestination: defineCall(z.enum(['sibling', 'beside', 'directory'])),
  setBatchOverwrite: defineCall(z.boolean()),
  /** Takes the first index, the row count, and whether to list only failed rows. */
  getBatchRows: defineCall(z.uint32(), z.uint32().check(z.lte(200)), z.boolean()).withResult<
    BatchRow[]
  >(),
  /** Gives a data URL. */
  getBatchThumbnail: defineCall(id).withResult<string | undefined>(),
  revealBatchRow: defineCall(id),
  openBatchRow: defineCall(id),
  /** Opens a dialog. */
  chooseFfmpegPath: defineCall(),
  clearFfmpegPath: defineCall(),
};
