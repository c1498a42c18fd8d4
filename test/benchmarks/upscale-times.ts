/** Times each input, scale and model. Runs are interleaved, so CPU speed drift affects all alike. */
import { getPackagePath } from '../../electron/platform/package-root.ts';
import { getPixelCount } from '../../electron/shared/geometry.ts';
import { measureCommand, measureNode, type CommandUsage } from './command.ts';
import { FULL_HD_SIZE, type BenchmarkInput } from './inputs.ts';
import { Peer } from './peer.ts';
import { computeMedian, measureSeconds, printTable } from './report.ts';

interface TimingOptions {
  modelNames: string[];
  peerPaths: string[];
  runCount: number;
}

const PLAIN_RESIZE_SCRIPT = `
  const [path, width] = process.argv.slice(1);
  require(${JSON.stringify(getPackagePath('node_modules', 'sharp'))})(path).resize(Number(width)).png().toFile(path + '.resized');`;

const formatSeconds = (seconds: number): string => `${seconds.toFixed(2)} s`;
const getMedianSeconds = (runs: CommandUsage[]): number =>
  computeMedian(runs.map((run) => run.seconds));

/** A peer's time depends only on the pixel count, and is about a minute. So each runs once. */
async function reportPeerTimes(paths: string[], { raster }: BenchmarkInput): Promise<void> {
  const printRow = printTable(['Peer', `Its network alone, ${raster.width}×${raster.height}`]);
  for (const path of paths) {
    const peer = await Peer.loadFile(path);
    printRow([peer.name, formatSeconds(await measureSeconds(peer.prepareInference(raster)))]);
  }
}

export async function reportUpscaleTimes(
  inputs: BenchmarkInput[],
  { modelNames, peerPaths, runCount }: TimingOptions,
): Promise<void> {
  const printRow = printTable([
    'Image',
    'Size',
    'Scale',
    '`node -e 0`',
    'Plain resize',
    ...modelNames.map((name) => `\`${name}\``),
  ]);
  for (const { name, path, raster, scales } of inputs) {
    for (const scale of scales) {
      const args = ['upscale', '--device', 'cpu', '--scale', `${scale}`, '--overwrite', path];
      const commands = [
        () => measureNode('-e', '0'),
        () => measureNode('-e', PLAIN_RESIZE_SCRIPT, path, `${Math.round(raster.width * scale)}`),
        ...modelNames.map((model) => () => measureCommand(...args, '--model', model)),
      ];
      const runsByCommand = commands.map((): CommandUsage[] => []);
      for (let runIndex = 0; runIndex < runCount; runIndex++) {
        for (const [index, runCommand] of commands.entries())
          runsByCommand[index].push(await runCommand());
      }
      const cells = runsByCommand.map((runs, index) => {
        const megabytes = computeMedian(runs.map((run) => run.peakMegabytes)).toFixed(0);
        return formatSeconds(getMedianSeconds(runs)) + (index > 1 ? `, ${megabytes} MB` : '');
      });
      printRow([name, `${raster.width}×${raster.height}`, `×${scale}`, ...cells]);
    }
  }
  const peerInput = inputs.findLast(
    ({ raster }) => getPixelCount(raster) <= getPixelCount(FULL_HD_SIZE),
  );
  if (peerInput && peerPaths.length > 0) await reportPeerTimes(peerPaths, peerInput);
}
