/** A Wine prefix with conda-forge's Windows Node, and the npm tarball with its win32 dependencies. */
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cp, glob, mkdir, open, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import ts from 'typescript';
import which from 'which';
import { VISUAL_CPP_LIBRARIES } from '../../../build/configuration.ts';
import { packTarball, runShellCommand } from './npm.ts';

const runProgram = promisify(execFile);

export const NODE = 'C:\\node\\node.exe';
/** It has a space and a letter outside ASCII, as a user's profile may. */
export const PROJECT_DIRECTORY = 'C:\\Zoë project';
export const CRISPEN = [NODE, `${PROJECT_DIRECTORY}\\node_modules\\crispen\\dist\\crispen.js`];

/** libvips imports ProcessPrng, which Wine 8.0 lacks. This DLL forwards it to RtlGenRandom. */
async function writeRandomLibrary(directory) {
  await writeFile(
    join(directory, 'random.def'),
    'EXPORTS\nProcessPrng=advapi32.SystemFunction036\n',
  );
  await runShellCommand(
    'ld -m i386pep --shared -e 0 -o bcryptprimitives.dll random.def',
    directory,
  );
}

async function installCrispen(directory) {
  await mkdir(directory);
  await writeFile(join(directory, 'package.json'), '{}');
  const tarball = await packTarball(directory);
  await runShellCommand(
    `npm install --no-audit --ignore-scripts --os win32 --cpu x64 "${tarball}"`,
    directory,
  );
  // Node 22 can't parse `using`.
  for await (const name of glob('node_modules/crispen/dist/{,assets/}*.js', { cwd: directory })) {
    const path = join(directory, name);
    const source = await readFile(path, 'utf8');
    if (/\busing \w+ =/.test(source)) await writeFile(path, lowerSyntax(source));
  }
}

export const lowerSyntax = (source) =>
  ts.transpile(source, { target: ts.ScriptTarget.ES2023, module: ts.ModuleKind.ESNext });

export async function startWine(prefix) {
  if (!which.sync('wine', { nothrow: true }))
    throw new Error(
      'Wine is missing. Run: sudo apt-get install --no-install-recommends wine wine64',
    );
  const env = {
    PATH: process.env.PATH,
    HOME: prefix,
    LANG: 'C.UTF-8',
    WINEPREFIX: prefix,
    WINEDEBUG: '-all',
    // Wine would offer to download Mono and Gecko, and would prefer its own C++ runtime.
    WINEDLLOVERRIDES:
      'mscoree,mshtml=;msvcp140,msvcp140_1,msvcp140_atomic_wait,vcruntime140,vcruntime140_1=n',
    NODE_OPTIONS: '--require C:/node/polyfills.cjs --no-warnings',
  };
  const runWineTool = async (program, ...args) => {
    const [status] = await once(spawn(program, args, { env, stdio: 'ignore' }), 'exit');
    if (status !== 0) throw new Error(`${program} ${args.join(' ')} exited with ${status}`);
  };

  /** Maps a path with a drive letter, or a UNC path, to the host's. */
  const toHostPath = (path) =>
    join(
      prefix,
      'dosdevices',
      path
        .replace(/^\\\\/, 'unc/')
        .replace(/^\w:/, (drive) => drive.toLowerCase())
        .replaceAll('\\', '/'),
    );

  // Otherwise the server and its services would start again for each command.
  await runWineTool('wineserver', '--persistent=600');
  await runWineTool('wine', 'winecfg', '-v', 'win10');
  const nodeDirectory = toHostPath('C:\\node');
  await runProgram('micromamba', [
    ...['create', '-q', '-y', '-p', join(prefix, 'conda'), '--platform', 'win-64'],
    ...['-c', 'conda-forge', 'nodejs', 'vc14_runtime'],
  ]);
  await cp(join(prefix, 'conda', 'node.exe'), toHostPath(NODE));
  await cp(
    join(import.meta.dirname, 'node-22-polyfills.cjs'),
    join(nodeDirectory, 'polyfills.cjs'),
  );
  await writeRandomLibrary(toHostPath('C:\\windows\\system32'));
  await installCrispen(toHostPath(PROJECT_DIRECTORY));
  // These are where the installer puts them, so the tests show that the list is complete.
  const bindingDirectory = toHostPath(
    `${PROJECT_DIRECTORY}\\node_modules\\onnxruntime-node\\bin\\napi-v6\\win32\\x64`,
  );
  for (const name of VISUAL_CPP_LIBRARIES)
    await cp(join(prefix, 'conda', name), join(bindingDirectory, name));
  await mkdir(toHostPath('D:'));

  let commandCount = 0;
  /** The streams are files, because under Wine Node can't open a Unix pipe. */
  async function startCommand(directory, command) {
    const [stdoutPath, stderrPath] = ['stdout', 'stderr'].map((name) =>
      join(prefix, `${name}-${commandCount}`),
    );
    commandCount++;
    await using stdout = await open(stdoutPath, 'w');
    await using stderr = await open(stderrPath, 'w');
    const child = spawn('wine', command, {
      cwd: toHostPath(directory),
      env,
      stdio: ['ignore', stdout.fd, stderr.fd],
    });
    const readStdout = () => readFile(stdoutPath, 'utf8');
    const finished = once(child, 'exit').then(async ([status]) => ({
      status,
      stdout: await readStdout(),
      stderr: await readFile(stderrPath, 'utf8'),
    }));
    return { child, finished, readStdout };
  }

  return {
    toHostPath,
    startCommand,
    runCommand: async (directory, command) => (await startCommand(directory, command)).finished,
    /** Ends every process of this prefix. */
    [Symbol.asyncDispose]: () => runWineTool('wineserver', '--kill'),
  };
}
