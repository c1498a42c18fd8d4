import { spawn } from 'node:child_process';
import { getErrorMessage } from '../../platform/errors.ts';
import { getPackagePath, NODE_EXECUTABLE, toUnpackedPath } from '../../platform/package-root.ts';
import { getUnsupportedReason, type Device } from '../../shared/devices.ts';
import type { Model } from '../models/model.ts';
import { findMissingCudaRequirements } from './cuda.ts';

/** The time to upscale a square test pattern, or the reason why the device can't. */
export type ProbeResult = { durationMs: number; patternSide: number } | { error: string };

/** Sent as JSON, because Node may reject the V8 serialization format of a newer Electron. */
export interface ProbeRequest {
  modelSource: string;
  device: Device;
  /** The probe times ever larger patterns until one takes longer. Default: no budget. */
  budgetMs?: number;
}

const PROBE_TIMEOUT_MS = 30_000;

/** Times device in a child process, which isolates the caller from a crash or a hang. */
export async function probeDevice(
  model: Model,
  device: Device,
  budgetMs?: number,
): Promise<ProbeResult> {
  const unavailableReason =
    getUnsupportedReason(device, process) ??
    (device === 'cuda' ? await findMissingCudaRequirements() : undefined);
  if (unavailableReason) return { error: unavailableReason };
  const child = spawn(
    NODE_EXECUTABLE,
    [toUnpackedPath(getPackagePath('dist', 'probe-process.js'))],
    {
      // In a checkout, the app's NODE_EXECUTABLE is Electron itself.
      env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
      windowsHide: true,
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
      timeout: PROBE_TIMEOUT_MS,
      killSignal: 'SIGKILL',
    },
  );
  child.send({ modelSource: model.source, device, budgetMs } satisfies ProbeRequest);
  return new Promise<ProbeResult>((resolve) => {
    child.once('message', (result: ProbeResult) => resolve(result));
    child.on('error', (error) => resolve({ error: getErrorMessage(error) }));
    child.once('exit', (code, signal) =>
      resolve({
        error: child.killed
          ? `device probe for ${device} timed out after ${PROBE_TIMEOUT_MS / 1000} s`
          : `device probe for ${device} crashed (${signal ?? `exit code ${code}`})`,
      }),
    );
  }).finally(() => child.kill('SIGKILL'));
}
