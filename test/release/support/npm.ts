import { exec } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { getPackagePath } from '../../../electron/platform/package-root.ts';

const inheritedVariables = Object.entries(process.env).filter(
  ([name]) => !/^npm_(?!config_(registry|cache))/i.test(name),
);
const env = { ...Object.fromEntries(inheritedVariables), ONNXRUNTIME_NODE_INSTALL: 'skip' };

/** Runs command without the settings of the npm that started the tests. */
export const runShellCommand = async (command, cwd) =>
  (await promisify(exec)(command, { cwd, env })).stdout.trim();

/** Returns the tarball's path. The prepare script would rebuild dist while other tests read it. */
export async function packTarball(directory) {
  const output = await runShellCommand(
    `npm pack --silent --ignore-scripts "${getPackagePath()}"`,
    directory,
  );
  return join(directory, output.split('\n').at(-1));
}
