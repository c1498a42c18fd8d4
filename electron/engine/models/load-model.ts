/** Loads a model directory (docs/models.md) or a dictionary file (docs/examples.md). */
import { hash } from 'node:crypto';
import { readFile, stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { rethrowWithContext } from '../../platform/errors.ts';
import { getPackagePath } from '../../platform/package-root.ts';
import type { DeviceChoice } from '../../shared/devices.ts';
import { EXAMPLES_MODEL, SHIPPED_MODELS } from '../../shared/shipped-models.ts';
import { getPointMargin } from '../pixels/points.ts';
import { RULE_MARGIN } from '../pixels/rules.ts';
import { readGraphs } from './graphs.ts';
import { readManifest, type Manifest } from './manifest.ts';
import type { Model } from './model.ts';

export const EXAMPLES_DICTIONARY_PATH = getPackagePath('models', 'examples.dictionary');

function getMargin(manifest: Manifest): number {
  if (manifest.method === 'rdn-btc') return manifest.margin;
  return Math.max(getPointMargin(manifest), RULE_MARGIN);
}

async function readModelDirectory(
  directory: string,
  source: string,
  device: DeviceChoice,
): Promise<Model> {
  const manifest = await readManifest(directory);
  const mayUseCpu = device === 'auto' || device === 'cpu';
  return {
    ...(manifest.method === 'btc' ? { method: 'btc', manifest } : { method: 'rdn-btc', manifest }),
    source,
    digest: hash('sha256', JSON.stringify(manifest)),
    margin: getMargin(manifest),
    directory,
    cpuGraphs: mayUseCpu ? await readGraphs({ directory, manifest }, 'int8') : undefined,
  };
}

async function readDictionaryFile(path: string, byteCount: number, source: string): Promise<Model> {
  const { MAX_DICTIONARY_BYTES, unpackDictionary } =
    await import('../methods/examples/dictionary.ts');
  const { EXAMPLES_MARGIN } = await import('../methods/examples/examples.ts');
  if (byteCount > MAX_DICTIONARY_BYTES) {
    throw new Error(
      `expected a model directory, or a dictionary of at most ${MAX_DICTIONARY_BYTES} bytes, got a file of ${byteCount} bytes`,
    );
  }
  const bytes = await readFile(path);
  return {
    method: 'examples',
    dictionary: unpackDictionary(bytes),
    source,
    digest: hash('sha256', bytes),
    margin: EXAMPLES_MARGIN,
  };
}

function getShippedModelPath(name: string): string {
  return name === EXAMPLES_MODEL ? EXAMPLES_DICTIONARY_PATH : getPackagePath('models', name);
}

/**
 * nameOrPath is the name of a shipped model, or the path of a model directory or a dictionary.
 * Of a network's graphs, it reads only those that a CPU runs, and none if device is a GPU.
 */
export async function loadModel(nameOrPath: string, device: DeviceChoice = 'auto'): Promise<Model> {
  const isShipped = SHIPPED_MODELS.includes(nameOrPath);
  const path = isShipped ? getShippedModelPath(nameOrPath) : resolve(nameOrPath);
  const source = isShipped ? nameOrPath : path;
  return stat(path)
    .then((stats) =>
      stats.isFile()
        ? readDictionaryFile(path, stats.size, source)
        : readModelDirectory(path, source, device),
    )
    .catch(rethrowWithContext(`can't load the model ${nameOrPath}`));
}
