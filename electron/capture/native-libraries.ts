/** Loads the system's libraries, for the calls that neither Node nor Electron has. */
import { createRequire } from 'node:module';
import type * as Koffi from 'koffi';

/** In the image service, which has a module hook, import() intermittently gives empty exports. */
export const loadKoffi = (): typeof Koffi =>
  createRequire(import.meta.url)('koffi') as typeof Koffi;

export const loadMacFramework = (name: string): Koffi.LibraryHandle =>
  loadKoffi().load(`/System/Library/Frameworks/${name}.framework/${name}`);
