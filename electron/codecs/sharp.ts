/** Loads sharp. No other module imports it. */
import { createRequire } from 'node:module';
import type Sharp from 'sharp';

const require = createRequire(import.meta.url);

/**
 * The CommonJS build loads in half the time of the ES modules. But loading either build resets
 * libvips' cache and concurrency, so a library user's ES modules are reused if they are loaded.
 */
const isLoadedAsEsm =
  !(require.resolve('sharp') in require.cache) &&
  Object.keys(require.cache).some((path) => /sharp[^\\/]*\.node$/.test(path));

export const sharp = isLoadedAsEsm
  ? (await import('sharp')).default
  : (require('sharp') as typeof Sharp);

/**
 * No operation is ever repeated, so the cache would only retain finished images. The setting is
 * process-wide, so only Crispen's own processes call this, and the library doesn't.
 */
export function disableSharpCache(): void {
  sharp.cache(false);
}
