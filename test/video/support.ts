import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { convertVideoFile } from '../../electron/upscaler/video/convert.ts';
import { test as base } from '../support/fixtures.ts';

/** Splits a command at spaces, except in its interpolated values. */
function parseCommand(strings, values) {
  return strings.flatMap((text, i) => [
    ...text.split(/\s+/).filter(Boolean),
    ...[values[i] ?? []].flat(),
  ]);
}

/** Provides ffmpeg, ffprobe and the conversion, all with paths relative to the temporary directory. */
export const test = base.extend({
  getPath: ({ temporaryDirectory }, use) => use((name) => join(temporaryDirectory, name)),
  runProgram: ({ temporaryDirectory }, use) =>
    use(async (program, args) => {
      const options = { cwd: temporaryDirectory, encoding: 'buffer', maxBuffer: Infinity };
      return (await promisify(execFile)(program, ['-v', 'error', ...args], options)).stdout;
    }),
  runFfmpeg: ({ runProgram }, use) =>
    use((strings, ...values) =>
      runProgram('ffmpeg', ['-nostdin', '-y', ...parseCommand(strings, values)]),
    ),
  probeFile: ({ runProgram }, use) =>
    use(async (name) => {
      const args = [
        '-of',
        'json',
        '-show_streams',
        '-show_format',
        '-show_packets',
        '-show_data_hash',
        'crc32',
        name,
      ];
      const report = JSON.parse(await runProgram('ffprobe', args));
      for (const stream of report.streams) {
        stream.packets = report.packets.filter((packet) => packet.stream_index === stream.index);
        stream.times = stream.packets
          .map((packet) => Number(packet.pts_time))
          .sort((a, b) => a - b);
      }
      return report;
    }),
  convertVideo: ({ fastUpscaler, getPath }, use) =>
    use((input, output, options = {}) =>
      convertVideoFile(fastUpscaler, getPath(input), getPath(output), options),
    ),
});

/** Returns the arguments for an input from one of ffmpeg's generators. */
export const generateInput = (source) => ['-f', 'lavfi', '-i', source];
