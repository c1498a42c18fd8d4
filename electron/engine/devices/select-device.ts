/** Selects the device that `auto` resolves to on this machine. */
import {
  DEVICES,
  getUnsupportedReason,
  MANUAL_DEVICE_REASONS,
  type Device,
} from '../../shared/devices.ts';
import type { ProbeResult } from './probe.ts';

export interface DeviceSelection {
  device: Device;
  /** False if no device ran the model. device is then the CPU, as a fallback. */
  isUsable: boolean;
  /** For each device, a line that explains why it is or isn't selected. */
  statuses: Record<Device, string>;
}

function formatManualStatus(device: Device): string {
  const unsupportedReason = getUnsupportedReason(device, process);
  return unsupportedReason
    ? `not usable: ${unsupportedReason}`
    : `not used: ${MANUAL_DEVICE_REASONS[device]}; --device ${device} selects it`;
}

/** Probes the devices sequentially, so that they don't affect each other's timing. */
export async function selectFastestDevice(
  runProbe: (device: Device, budgetMs?: number) => Promise<ProbeResult>,
): Promise<DeviceSelection> {
  const cpuResult = await runProbe('cpu');
  const budgetMs = 'error' in cpuResult ? undefined : cpuResult.durationMs;
  const results = new Map<Device, ProbeResult>([['cpu', cpuResult]]);
  const candidates = DEVICES.filter((device) => !MANUAL_DEVICE_REASONS[device]);
  for (const device of candidates) {
    if (device !== 'cpu') results.set(device, await runProbe(device, budgetMs));
  }
  const getMsPerPixel = (device: Device): number => {
    const result = results.get(device)!;
    return 'error' in result ? Infinity : result.durationMs / result.patternSide ** 2;
  };
  const fastestDevice = candidates.reduce<Device>(
    (fastest, device) => (getMsPerPixel(device) < getMsPerPixel(fastest) ? device : fastest),
    'cpu',
  );
  const formatStatus = (device: Device): string => {
    const result = results.get(device);
    if (!result) return formatManualStatus(device);
    if ('error' in result) return `not usable: ${result.error}`;
    const timing = `${Math.round(result.durationMs)} ms for a ${result.patternSide} px tile`;
    return device === fastestDevice
      ? `in use: the fastest, ${timing}`
      : `not used: slower than ${fastestDevice}, ${timing}`;
  };
  const statuses = DEVICES.map((device) => [device, formatStatus(device)]);
  return {
    device: fastestDevice,
    isUsable: getMsPerPixel(fastestDevice) < Infinity,
    statuses: Object.fromEntries(statuses) as DeviceSelection['statuses'],
  };
}
