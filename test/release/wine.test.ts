/** The npm tarball's CLI and library on Windows, under Wine. docs/platforms.md lists what Wine can't show. */
import { existsSync } from 'node:fs';
import { mkdir, mkdtempDisposable, readFile, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect } from 'vitest';
import { listFiles } from '../support/command.ts';
import { waitUntil } from '../support/desktop.ts';
import { encodeBmp, writeFiles, writeSampleImages } from '../support/files.ts';
import { test as base } from '../support/fixtures.ts';
import { cropSample, getMaxDifference, readRaster, SAMPLE_PATH } from '../support/images.ts';
import { CRISPEN, lowerSyntax, NODE, PROJECT_DIRECTORY, startWine } from './support/wine.ts';

const UPSCALE = [...CRISPEN, 'upscale', '--model', 'fast', '--device', 'cpu'];
/** libuv's UV_FS_O_EXLOCK, which opens a file without sharing it. */
const EXCLUSIVE_LOCK = 0x10000000;

const input = await readRaster(await cropSample(40, 20).png().toBuffer());
const toLines = (...lines) => lines.map((line) => `${line}\n`).join('');

let directoryCount = 0;
const test = base.extend({
  wine: [
    async ({}, use) => {
      await using prefix = await mkdtempDisposable(join(tmpdir(), 'crispen-wine-'));
      await using wine = await startWine(prefix.path);
      await use(wine);
    },
    { scope: 'file' },
  ],
  /** An empty current directory on C:. */
  windows: async ({ wine, fastEngine }, use) => {
    const directory = `C:\\case${directoryCount++}`;
    const hostDirectory = wine.toHostPath(directory);
    await mkdir(hostDirectory);
    const expected = await fastEngine.upscaleRaster(input, 2);
    await use({
      directory,
      hostDirectory,
      runCommand: (...command) => wine.runCommand(directory, command),
      startCommand: (...command) => wine.startCommand(directory, command),
      runUpscale: (...args) => wine.runCommand(directory, [...UPSCALE, ...args]),
      /** Compares the file at a Windows path with the sample's upscale on Linux. */
      async expectUpscaled(path) {
        const absolutePath = /^(\w:|\\\\)/.test(path) ? path : `${directory}\\${path}`;
        const output = await readRaster(await readFile(wine.toHostPath(absolutePath)));
        expect(getMaxDifference(output, expected)).toBeLessThanOrEqual(1);
      },
    });
  },
});

test('native sharp and onnxruntime load', { timeout: 600_000 }, async ({ wine }) => {
  const script = `require('onnxruntime-node');
    console.log(process.platform, 'emscripten' in require('sharp').versions)`;
  expect(await wine.runCommand(PROJECT_DIRECTORY, [NODE, '-e', script])).toMatchObject({
    stdout: 'win32 false\n',
  });
});

test('paths may have drive letters and either slash', async ({ windows, wine }) => {
  await writeSampleImages(
    windows.hostDirectory,
    'docs/a.png',
    'docs/deep/b.png',
    'docs/drafts/c.png',
  );
  await writeFiles(windows.hostDirectory, { 'docs/d.bmp': encodeBmp(input) });
  const args = [`${windows.directory}/docs\\`, '-o', 'D:\\large\\', '--exclude', 'DRAFTS\\*.png'];
  const outputs = ['D:\\large\\a.png', 'D:\\large\\d.png', 'D:\\large\\deep\\b.png'];
  expect(await windows.runUpscale(...args)).toMatchObject({
    status: 0,
    stdout: toLines(...outputs),
  });
  for (const output of outputs) await windows.expectUpscaled(output);
  expect(await listFiles(wine.toHostPath('D:\\large'))).toHaveLength(3);
  expect(await windows.runUpscale(...args, '--check')).toMatchObject({ status: 0, stdout: '' });

  expect(await windows.runUpscale('docs/a.png', '-o', 'd:/root.png')).toMatchObject({ status: 0 });
  await windows.expectUpscaled('D:\\root.png');
  expect(await windows.runUpscale('docs\\a.png', '-o', 'Q:\\a.png')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("can't write Q:\\a.png"),
  });
});

test('UNC paths are read and written', async ({ windows, wine }) => {
  // Wine serves this share from a directory of the prefix.
  const share = '\\\\server\\share';
  await writeSampleImages(wine.toHostPath(share), 'a.png', 'docs/b.png');
  expect(await windows.runUpscale(`${share}\\*.png`)).toMatchObject({
    status: 0,
    stdout: toLines(`${share}\\a@2x.png`),
  });
  await windows.expectUpscaled(`${share}\\a@2x.png`);
  expect(await windows.runUpscale(`${share}\\docs`, '-o', `${share}\\new\\large`)).toMatchObject({
    status: 0,
  });
  await windows.expectUpscaled(`${share}\\new\\large\\b.png`);
});

test('paths may exceed 260 characters, with or without \\\\?\\', async ({ windows }) => {
  const longPath = Array(6).fill('d'.repeat(60)).join('\\');
  await writeSampleImages(windows.hostDirectory, `docs/${longPath.replaceAll('\\', '/')}/a.png`);
  expect(await windows.runUpscale('docs', '-o', 'large')).toMatchObject({ status: 0 });
  await windows.expectUpscaled(`large\\${longPath}\\a.png`);
  expect(
    await windows.runUpscale(`\\\\?\\${windows.directory}\\docs\\${longPath}\\a.png`),
  ).toMatchObject({ status: 0 });
  await windows.expectUpscaled(`docs\\${longPath}\\a@2x.png`);
});

test('names that Windows reserves are refused, and nothing is written', async ({ windows }) => {
  await writeSampleImages(windows.hostDirectory, 'a.png');
  for (const [output, message] of [
    ['nul.png', 'Windows reserves the name "nul.png"'],
    ['COM1\\a.png', 'Windows reserves the name "COM1"'],
    ['a.png:large.png', "Windows doesn't allow : in the name"],
    ['large.\\a.png', 'to end in a dot or a space'],
  ]) {
    expect(await windows.runUpscale('a.png', '-o', output)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(message),
    });
  }
  expect(await listFiles(windows.hostDirectory)).toEqual(['a.png']);
});

test('names that differ only in case are one file', async ({ windows }) => {
  await writeSampleImages(
    windows.hostDirectory,
    'docs/Shot.png',
    'docs/shot.jpg',
    'other/SHOT.png',
  );
  const original = await readFile(join(windows.hostDirectory, 'docs/Shot.png'));
  expect(await windows.runUpscale('docs', 'DOCS\\SHOT.png', '-o', 'large')).toMatchObject({
    status: 0,
  });
  expect(
    (await listFiles(join(windows.hostDirectory, 'large')))
      .map((name) => name.toLowerCase())
      .sort(),
  ).toEqual(['shot.jpg.png', 'shot.png']);
  expect(await windows.runUpscale('docs\\Shot.png', 'other\\SHOT.png', '-o', 'both')).toMatchObject(
    {
      status: 0,
      stdout: toLines('both\\Shot.png', 'both\\SHOT.png.png'),
    },
  );
  expect(
    await windows.runUpscale('docs\\Shot.png', '-o', 'DOCS\\shot.PNG', '--overwrite'),
  ).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('an input is never overwritten'),
  });
  expect(await readFile(join(windows.hostDirectory, 'docs/Shot.png'))).toEqual(original);
});

test('wildcards are expanded, and names may be outside ASCII', async ({ windows }) => {
  await writeSampleImages(
    windows.hostDirectory,
    'Größe [1].PNG',
    '画面 😀.png',
    'снимки/é1.png',
    'снимки/é22.png',
  );
  const outputs = [
    `${windows.directory}\\Größe [1]@2x.png`,
    `${windows.directory}\\画面 😀@2x.png`,
    'снимки\\é1@2x.png',
  ];
  const { status, stdout } = await windows.runUpscale('C:*.png', 'снимки\\é?.png');
  expect({ status, stdout }).toEqual({ status: 0, stdout: toLines(...outputs) });
  for (const output of outputs) await windows.expectUpscaled(output);
  expect(await windows.runUpscale('*.gif')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('*.gif: no such file'),
  });
});

test('a locked output is kept and reported, and is replaced once it is released', async ({
  windows,
}) => {
  await writeSampleImages(windows.hostDirectory, 'a.png', 'b.png');
  await writeFiles(windows.hostDirectory, { 'a@2x.png': 'locked' });
  const script = `fs.openSync('a@2x.png', ${EXCLUSIVE_LOCK}); console.log('locked');
    setInterval(() => fs.existsSync('release') && process.exit(), 50)`;
  const holder = await windows.startCommand(NODE, '-e', script);
  await waitUntil(holder.readStdout);
  expect(await windows.runUpscale('a.png', 'b.png', '--overwrite')).toMatchObject({
    status: 1,
    stdout: toLines('b@2x.png'),
    stderr: expect.stringContaining("can't write a@2x.png: another program has it open"),
  });
  expect(await listFiles(windows.hostDirectory)).toEqual([
    'a.png',
    'a@2x.png',
    'b.png',
    'b@2x.png',
  ]);
  expect(await readFile(join(windows.hostDirectory, 'a@2x.png'), 'utf8')).toBe('locked');

  const retrying = windows.runUpscale('a.png', '--overwrite');
  await waitUntil(async () =>
    (await listFiles(windows.hostDirectory)).some((name) => name.endsWith('.partial')),
  );
  await writeFile(join(windows.hostDirectory, 'release'), '');
  expect(await retrying).toMatchObject({ status: 0 });
  await windows.expectUpscaled('a@2x.png');
});

test('Ctrl+C ends a batch with 130, and leaves only complete outputs', async ({ windows }) => {
  await writeSampleImages(windows.hostDirectory, 'docs/a.png');
  // Encoding these can't be cancelled, and outlasts the grace period.
  const large = await sharp(SAMPLE_PATH).resize(2560).png().toBuffer();
  await writeFiles(windows.hostDirectory, { 'docs/b.png': large, 'docs/c.png': large });
  const { child, finished, readStdout } = await windows.startCommand(
    ...UPSCALE,
    'docs',
    '-o',
    'large',
    ...['--format', 'avif', '--scale', '1'],
  );
  await waitUntil(readStdout);
  // Wine turns this signal into the console's CTRL_C_EVENT.
  child.kill('SIGINT');
  expect(await finished).toMatchObject({
    status: 130,
  });
  expect(await listFiles(join(windows.hostDirectory, 'large'))).toEqual(['a.avif']);
});

test('--watch converts a file that appears', async ({ windows }) => {
  await writeSampleImages(windows.hostDirectory, 'docs/a.png');
  const { child, finished, readStdout } = await windows.startCommand(
    ...UPSCALE,
    'docs',
    '-o',
    'large',
    '--watch',
  );
  await waitUntil(readStdout);
  await writeSampleImages(windows.hostDirectory, 'docs/b.png');
  await waitUntil(async () => (await readStdout()).includes('b.png'));
  child.kill('SIGINT');
  expect(await finished).toMatchObject({ status: 130 });
  await windows.expectUpscaled('large\\b.png');
});

test('a pipe carries an image unchanged', async ({ windows }) => {
  await writeSampleImages(windows.hostDirectory, 'a.png');
  const script = `const input = fs.readFileSync('a.png');
    const [program, ...args] = ${JSON.stringify([...UPSCALE, '-'])};
    fs.writeFileSync('piped.png', child_process.execFileSync(program, args, { input }));
    child_process.execFileSync(program, [...args, '-o', 'file.png'], { input });`;
  expect(await windows.runCommand(NODE, '-e', script)).toMatchObject({ status: 0 });
  await windows.expectUpscaled('piped.png');
  await windows.expectUpscaled('file.png');
});

test('ocr reads the files that a wildcard matches', async ({ windows }) => {
  await writeFiles(windows.hostDirectory, { 'снимок.png': readFile(SAMPLE_PATH) });
  expect(
    await windows.runCommand(...CRISPEN, 'ocr', '*.png', '--model', 'fast', '--device', 'cpu'),
  ).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('Rotterdam'),
  });
});

test('doctor selects the CPU, and a DirectML that fails is reported or replaced', async ({
  windows,
  wine,
}) => {
  await writeSampleImages(windows.hostDirectory, 'a.png');
  const { status, stdout } = await windows.runCommand(...CRISPEN, 'doctor', '--model', 'fast');
  expect(status).toBe(0);
  expect(stdout).toMatch(/^system +win32 x64/);
  expect(stdout).toMatch(/^directml +not used: .*--device directml/m);
  expect(stdout).toMatch(/^cpu +in use/m);

  const command = [...CRISPEN, 'upscale', 'a.png', '--model', 'fast'];
  expect(await windows.runCommand(...command, '--device', 'directml')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("can't run the model on directml"),
  });
  expect(existsSync(join(windows.hostDirectory, 'a@2x.png'))).toBe(false);

  const cachePath = wine.toHostPath(/cached in (.*)/.exec(stdout)[1]);
  await writeFile(cachePath, JSON.stringify({ version: 1, device: 'directml' }));
  // Without --watch, a job this small would use the CPU whatever the cache says.
  const { child, finished, readStdout } = await windows.startCommand(...command, '--watch');
  await waitUntil(readStdout);
  child.kill('SIGINT');
  expect((await finished).stderr).toMatch(/directml.*choosing another device/);
  await windows.expectUpscaled('a@2x.png');
});

test('the library upscales files and bytes', async ({ windows, wine }) => {
  await writeSampleImages(windows.hostDirectory, 'é.png');
  const program = `
    import { readFile, writeFile } from 'node:fs/promises';
    import { createUpscaler } from 'crispen';
    await using upscaler = await createUpscaler({ model: 'fast', device: 'cpu' });
    await upscaler.upscaleFile('é.png', 'D:\\\\library\\\\é.png', { scale: 2 });
    await writeFile('bytes.png', await upscaler.upscaleBytes(await readFile('é.png'), { scale: 2 }));
    await upscaler.upscaleFile('é.png', 'aux.png').catch(({ message }) => console.log(message));
  `;
  const programPath = `${PROJECT_DIRECTORY}\\program.mjs`;
  await writeFile(wine.toHostPath(programPath), lowerSyntax(program));
  expect(await windows.runCommand(NODE, programPath)).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('Windows reserves the name "aux.png"'),
  });
  await windows.expectUpscaled('D:\\library\\é.png');
  await windows.expectUpscaled('bytes.png');
});
