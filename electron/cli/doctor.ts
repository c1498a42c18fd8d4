import { availableParallelism, cpus } from 'node:os';
import {
  getDeviceCachePath,
  RUNTIME_VERSION,
  selectAndCacheDevice,
} from '../engine/devices/open-engine.ts';
import { loadModel } from '../engine/models/load-model.ts';
import { DEVICES } from '../shared/devices.ts';
import { EXIT_CODES, printLine } from './terminal.ts';

export async function runDoctorCommand(flags: { model: string }): Promise<void> {
  const model = await loadModel(flags.model);
  const printRow = (label: string, text: string): void => printLine(label.padEnd(10) + text);
  printRow('system', `${process.platform} ${process.arch}, Node ${process.versions.node}`);
  printRow(
    'processor',
    `${cpus()[0]?.model.trim() ?? 'unknown'}, cores: ${availableParallelism()}`,
  );
  printRow('runtime', `onnxruntime ${RUNTIME_VERSION}, telemetry off`);
  printRow('model', flags.model);
  printLine('');
  if (model.method === 'examples')
    return printLine(
      `A dictionary of ${model.dictionary.sizes.length} patches, which runs on the CPU`,
    );
  const { device, statuses, isUsable } = await selectAndCacheDevice(model);
  for (const name of DEVICES) printRow(name, statuses[name]);
  if (isUsable) {
    printLine('');
    printLine(`--device auto means ${device}, as cached in ${getDeviceCachePath(model)}`);
  } else {
    process.exitCode = EXIT_CODES.failure;
  }
}
