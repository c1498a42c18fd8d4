/** Finds the user's ffmpeg and ffprobe. Crispen ships neither. */
import { delimiter, dirname, resolve } from 'node:path';
import which from 'which';
import { isDirectory } from '../platform/file-id.ts';
import { IS_MAC } from '../platform/os.ts';

export interface Programs {
  ffmpeg: string;
  ffprobe: string;
}

/** An app that the Finder starts doesn't have Homebrew's directories on its PATH. */
const EXTRA_DIRECTORIES = IS_MAC ? ['/opt/homebrew/bin', '/usr/local/bin'] : [];

const INSTALL_COMMANDS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: 'brew install ffmpeg',
  win32: 'winget install Gyan.FFmpeg',
};

export const INSTALL_ADVICE = `install ffmpeg 5.1 or later, for example with "${INSTALL_COMMANDS[process.platform] ?? 'sudo apt install ffmpeg'}"`;

/** ffmpegPath is the executable or its directory. Without it, PATH is searched. */
export async function findPrograms(ffmpegPath?: string): Promise<Programs> {
  const givenPath = ffmpegPath || process.env.CRISPEN_FFMPEG;
  const path = [process.env.PATH, ...EXTRA_DIRECTORIES].join(delimiter);
  const findProgram = (name: string): Promise<string | null> =>
    which(name, { path, nothrow: true });
  const ffmpeg = await findProgram(
    givenPath && isDirectory(givenPath) ? resolve(givenPath, 'ffmpeg') : givenPath || 'ffmpeg',
  );
  if (!ffmpeg) {
    const location = givenPath ? `at ${givenPath}` : 'on PATH';
    throw new Error(`a video needs ffmpeg, which was not found ${location}: ${INSTALL_ADVICE}`);
  }
  const ffprobe =
    (await findProgram(resolve(dirname(ffmpeg), 'ffprobe'))) ?? (await findProgram('ffprobe'));
  if (!ffprobe) {
    throw new Error(
      `a video needs ffprobe, which is neither beside ${ffmpeg} nor on PATH: ${INSTALL_ADVICE}`,
    );
  }
  return { ffmpeg, ffprobe };
}
