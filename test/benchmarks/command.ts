/** Measures the resource usage of the built CLI, from a cold start. */
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { getPackagePath } from '../../electron/platform/package-root.ts';

export interface CommandUsage {
  /** Wall-clock time. */
  seconds: number;
  /** Summed over all threads. */
  cpuSeconds: number;
  /** Peak resident memory. */
  peakMegabytes: number;
}

/** On Linux, a child inherits its parent's maxRSS, so the reporter reads VmHWM instead. */
const USAGE_REPORTER_URL = `data:text/javascript,${encodeURIComponent(`
  import { readFileSync } from 'node:fs';
  import { isMainThread } from 'node:worker_threads';
  const readPeakKilobytes = () => /VmHWM:\\s*(\\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))[1];
  const getOverrides = () => (process.platform === 'linux' ? { maxRSS: Number(readPeakKilobytes()) } : {});
  if (isMainThread) process.on('exit', () => console.error(JSON.stringify({ ...process.resourceUsage(), ...getOverrides() })));
`)}`;

export function measureCommand(...args: string[]): Promise<CommandUsage> {
  return measureNode(getPackagePath('dist', 'crispen.js'), ...args);
}

export async function measureNode(...args: string[]): Promise<CommandUsage> {
  const startTimeMs = performance.now();
  const { stderr } = await promisify(execFile)(
    process.execPath,
    ['--import', USAGE_REPORTER_URL, ...args],
    // NODE_EXTRA_CA_CERTS makes Node read every certificate at startup, and few users set it.
    { maxBuffer: Infinity, env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined } },
  );
  const usage = JSON.parse(stderr.slice(stderr.lastIndexOf('{'))) as NodeJS.ResourceUsage;
  return {
    seconds: (performance.now() - startTimeMs) / 1000,
    cpuSeconds: (usage.userCPUTime + usage.systemCPUTime) / 1e6,
    peakMegabytes: usage.maxRSS / 1024,
  };
}
