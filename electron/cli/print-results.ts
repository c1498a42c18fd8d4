/** What `crispen upscale` prints for each entry of a batch, and at its end. */
import { toBatchRecord, type BatchRecord, type OutputRecord } from '../batch/records.ts';
import { sumBytes, type BatchEntry, type BatchResult } from '../shared/batch.ts';
import { formatByteChange, formatByteCount } from '../shared/units.ts';
import type { PreviewOptions } from '../upscaler/options.ts';
import { EXIT_CODES, printError, printJson, printLine } from './terminal.ts';

export interface PrintOptions extends PreviewOptions {
  json?: boolean;
}

function printOutput(record: OutputRecord, { json, dryRun, check }: PrintOptions): void {
  const { status, input, output, width, height, inputBytes, outputBytes } = record;
  if (check && status !== 'current') process.exitCode ??= EXIT_CODES.failure;
  if (json) return printJson(record);
  if (dryRun || (check && status !== 'current')) {
    const detail = `${width}×${height}, from ${formatByteCount(inputBytes)}`;
    printLine(`${status.padEnd(8)}${input} -> ${output} (${detail})`);
  } else if (!check) {
    // A script reads one path from each line.
    const suffix = process.stdout.isTTY ? `  ${formatByteChange(inputBytes, outputBytes!)}` : '';
    printLine(output + suffix);
  }
}

export function printResult(
  entry: BatchEntry,
  result: BatchResult,
  options: PrintOptions,
): BatchRecord {
  const record = toBatchRecord(entry, result);
  if (record.status === 'skipped') {
    const kind = 'skipKind' in entry ? entry.skipKind : undefined;
    const hint = kind === 'video' ? ', which only --video includes' : '';
    if (kind !== 'excluded' || options.dryRun)
      printError(`skipped ${record.input}: ${record.reason}${hint}`);
  } else if (record.status === 'failed') {
    process.exitCode ??= EXIT_CODES.failure;
    printError(`${record.input}: ${record.error}`);
    if (options.json) printJson(record);
  } else printOutput(record, options);
  return record;
}

export function printSummary(records: BatchRecord[], { json, dryRun, check }: PrintOptions): void {
  if (json) return;
  const countRecords = (status: BatchRecord['status']): number =>
    records.filter((record) => record.status === status).length;
  if (dryRun || check) {
    const failures = countRecords('failed') > 0 ? `, ${countRecords('failed')} failed` : '';
    return printError(
      `${countRecords('missing')} missing, ${countRecords('stale')} stale, ${countRecords('current')} up to date${failures}`,
    );
  }
  const totalCount = records.length - countRecords('skipped');
  if (countRecords('current') > 0)
    printError(`${countRecords('current')} of ${totalCount} up to date already`);
  const outputs = records.flatMap((record) =>
    record.status === 'converted' ? { ...record, inputPath: record.input } : [],
  );
  if (outputs.length === 0 || totalCount === 1) return;
  const { inputBytes, outputBytes } = sumBytes(outputs);
  printError(`${outputs.length} converted, ${formatByteChange(inputBytes, outputBytes)}`);
}
