/** Measures the app's latencies: npm run bench:app -- [SCREENSHOT] [--only SECTION] */
import { Command, Option } from 'commander';
import { SAMPLE_PATH } from '../support/images.ts';
import { measureAnnotationDrag } from './annotations.ts';
import { measureFrozenScreen } from './capture.ts';
import { measureHistory } from './history.ts';
import { printTable, runBenchmark } from './report.ts';
import { measureWorkflow } from './workflow.ts';

/** Each starts its own desktop and app, and resolves with its rows. */
const SECTIONS = {
  capture: measureFrozenScreen,
  workflow: measureWorkflow,
  annotations: measureAnnotationDrag,
  history: measureHistory,
};

await runBenchmark(
  new Command('bench:app')
    .argument('[screenshot]', 'the image to capture and to save', SAMPLE_PATH)
    .addOption(new Option('--only <section>', 'run one section').choices(Object.keys(SECTIONS)))
    .action(async (imagePath, { only }) => {
      const printRow = printTable(['In the app', 'Result']);
      for (const name of only ? [only] : Object.keys(SECTIONS))
        for (const row of await SECTIONS[name](imagePath)) printRow(row);
    }),
);
