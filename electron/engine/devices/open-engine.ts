/** Opens an engine on the requested device, or on the one that the device cache names. */
import { hash } from 'node:crypto';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { availableParallelism, cpus } from 'node:os';
import { dirname, join } from 'node:path';
import envPaths from 'env-paths';
import * as z from 'zod/mini';
import { getErrorMessage } from '../../platform/errors.ts';
import { DEVICES, type Device, type DeviceChoice } from '../../shared/devices.ts';
import type { Engine } from '../engine.ts';
import type { Model } from '../models/model.ts';
import { probeDevice } from './probe.ts';
import { selectFastestDevice, type DeviceSelection } from './select-device.ts';

export const { version: RUNTIME_VERSION } = createRequire(import.meta.url)(
  'onnxruntime-node/package.json',
) as { version: string };

const FORMAT_VERSION = 1;
const cacheSchema = z.object({ version: z.literal(FORMAT_VERSION), device: z.enum(DEVICES) });

/** The file name hashes the inputs of the selection, so a change in one invalidates the cache. */
export function getDeviceCachePath({ digest }: Model): string {
  const inputs = [RUNTIME_VERSION, digest, cpus()[0]?.model, availableParallelism()];
  const cacheKey = hash('sha256', JSON.stringify(inputs)).slice(0, 16);
  return join(envPaths('crispen', { suffix: '' }).cache, `device-${cacheKey}.json`);
}

function readCachedDevice(model: Model): Promise<Device | undefined> {
  return readFile(getDeviceCachePath(model), 'utf8')
    .then((text) => cacheSchema.parse(JSON.parse(text)).device)
    .catch(() => undefined);
}

/** Probes every device, and writes the fastest to the device cache. */
export async function selectAndCacheDevice(model: Model): Promise<DeviceSelection> {
  const selection = await selectFastestDevice((device, budgetMs) =>
    probeDevice(model, device, budgetMs),
  );
  if (!selection.isUsable) return selection;
  const cachePath = getDeviceCachePath(model);
  const json = JSON.stringify({ version: FORMAT_VERSION, device: selection.device });
  // A missing or truncated file only makes the next run repeat the selection.
  await mkdir(dirname(cachePath), { recursive: true })
    .then(() => writeFile(cachePath, json))
    .catch(() => undefined);
  return selection;
}

/** Calls onWarning if the cached device fails and another is selected. */
export async function openEngine(
  model: Model,
  choice: Exclude<DeviceChoice, 'cpu'>,
  openOnDevice: (device: Device) => Promise<Engine>,
  onWarning: (message: string) => void,
): Promise<Engine> {
  const cachedDevice = choice === 'auto' ? await readCachedDevice(model) : undefined;
  if (cachedDevice === 'cpu') return openOnDevice('cpu');
  if (choice !== 'auto') {
    // A driver that fails to initialize may crash its process, or flood stderr with its log.
    const probe = await probeDevice(model, choice, 0);
    if ('error' in probe) throw new Error(`can't run the model on ${choice}: ${probe.error}`);
    return openOnDevice(choice);
  }
  if (cachedDevice) {
    try {
      return await openOnDevice(cachedDevice);
    } catch (error) {
      onWarning(`${getErrorMessage(error)}; choosing another device`);
    }
  }
  return openOnDevice((await selectAndCacheDevice(model)).device);
}
