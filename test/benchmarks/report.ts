import type { Command } from 'commander';
import { getErrorMessage } from '../../electron/platform/errors.ts';

/** Prints the header of a Markdown table, and returns a function that prints one row. */
export function printTable(headers: string[]): (cells: string[]) => void {
  const printRow = (cells: string[]): void => console.log(`| ${cells.join(' | ')} |`);
  console.log();
  printRow(headers);
  printRow(headers.map(() => '---'));
  return printRow;
}

export async function runBenchmark(command: Command): Promise<void> {
  await command.parseAsync().catch((error: unknown) => command.error(getErrorMessage(error)));
}

export function computeMedian(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

export async function measureSeconds(callback: () => Promise<unknown>): Promise<number> {
  const startTimeMs = performance.now();
  await callback();
  return (performance.now() - startTimeMs) / 1000;
}
