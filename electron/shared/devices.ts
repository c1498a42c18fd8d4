/** The devices that can run a model, and the systems that have each. */

export const DEVICES = ['directml', 'cuda', 'coreml', 'webgpu', 'cpu'] as const;

export type Device = (typeof DEVICES)[number];

export type DeviceChoice = Device | 'auto';

/** Why `auto` never selects these devices. A probe's few shapes would overrate DirectML. */
export const MANUAL_DEVICE_REASONS: Partial<Record<Device, string>> = {
  directml: 'it rebuilds its kernels whenever the batch size changes',
  coreml: 'it leaves part of each graph to the CPU',
};

/** Returns why onnxruntime-node has no provider for device on system, or undefined if it has. */
export function getUnsupportedReason(
  device: Device,
  { platform, arch }: { platform: string; arch: string },
): string | undefined {
  const requirements: Record<Device, [isMet: boolean, system: string]> = {
    directml: [platform === 'win32', 'Windows'],
    cuda: [platform === 'linux' && arch === 'x64', 'Linux on x64'],
    coreml: [platform === 'darwin', 'macOS'],
    webgpu: [platform !== 'linux' || arch === 'x64', 'x64 on Linux'],
    cpu: [true, ''],
  };
  const [isMet, system] = requirements[device];
  return isMet ? undefined : `it needs ${system}`;
}
