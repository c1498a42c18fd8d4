/** Reads the ONNX graphs of a model directory. */
import { hash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { rethrowWithContext } from '../../platform/errors.ts';
import type { Manifest } from './manifest.ts';
import type { Graphs } from './model.ts';

/** Only the encoder is in int8. Without a graph for a precision, the float32 graph serves. */
type Precision = 'int8' | 'float16' | 'float32';

export async function readGraphs(
  { directory, manifest }: { directory: string; manifest: Manifest },
  precision: Precision,
): Promise<Graphs> {
  const readGraph = async (part: keyof Graphs): Promise<Uint8Array> => {
    const hashes: Partial<Record<string, string>> = manifest.sha256;
    const graphName = hashes[`${part}-${precision}`] ? `${part}-${precision}` : part;
    const fileName = `${graphName}.onnx`;
    const bytes = await readFile(join(directory, fileName)).catch(rethrowWithContext(fileName));
    // A graph with a corrupt weight still loads, and silently degrades every output.
    if (hash('sha256', bytes) !== hashes[graphName]) {
      throw new Error(
        `${fileName} is damaged: its SHA-256 differs from the one in manifest.json; copy or export the model again`,
      );
    }
    return bytes;
  };
  const [encoder, decoder] = await Promise.all([readGraph('encoder'), readGraph('decoder')]);
  return { encoder, decoder };
}
