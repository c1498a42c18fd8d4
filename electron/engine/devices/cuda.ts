/** Finds the CUDA requirements that a Linux machine lacks, which onnxruntime's error doesn't name. */
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { IS_PACKAGED, NODE_EXECUTABLE, toUnpackedPath } from '../../platform/package-root.ts';

const RUNTIME_DIRECTORY = toUnpackedPath(
  dirname(createRequire(import.meta.url).resolve('onnxruntime-node/package.json')),
);
/** One of these exists if NVIDIA's driver is loaded: on native Linux, or under WSL. */
const DRIVER_PATHS = ['/proc/driver/nvidia/version', '/usr/lib/wsl/lib/libcuda.so.1'];

const quoteShellArgument = (argument: string): string =>
  /^[\w/.@-]+$/.test(argument) ? argument : `'${argument.replaceAll("'", "'\\''")}'`;

/** Refers to onnxruntime's own download script, so that Crispen has no network code. */
function getProviderAdvice(runtimeDirectory: string): string {
  if (process.env.APPIMAGE) {
    return "the CUDA provider can't be added to an AppImage: install the deb package instead";
  }
  const nodeCommand = IS_PACKAGED ? `sudo ${quoteShellArgument(NODE_EXECUTABLE)}` : 'node';
  const script = quoteShellArgument(join(runtimeDirectory, 'script', 'install.js'));
  return `the CUDA provider is missing; download it with: ${nodeCommand} ${script} --onnxruntime-node-install`;
}

async function getLibraryAdvice(providerPath: string): Promise<string | undefined> {
  const { stdout } = await promisify(execFile)('ldd', [providerPath], {
    env: { ...process.env, LC_ALL: 'C' },
  }).catch(() => ({ stdout: '' }));
  const missingNames = new Set(stdout.match(/\S+(?= => not found)/g));
  if (missingNames.size === 0) return undefined;
  return `install NVIDIA's CUDA 13 and cuDNN 9, since these libraries are missing: ${[...missingNames].join(', ')}`;
}

/** Returns a message, or undefined if nothing is missing. runtimeDirectory holds onnxruntime-node. */
export async function findMissingCudaRequirements(
  runtimeDirectory = RUNTIME_DIRECTORY,
): Promise<string | undefined> {
  const providerPath = join(
    runtimeDirectory,
    'bin/napi-v6/linux/x64/libonnxruntime_providers_cuda.so',
  );
  const messages = [
    !DRIVER_PATHS.some((path) => existsSync(path)) && 'no NVIDIA driver is loaded',
    existsSync(providerPath)
      ? await getLibraryAdvice(providerPath)
      : getProviderAdvice(runtimeDirectory),
  ];
  return messages.filter(Boolean).join('; ') || undefined;
}
