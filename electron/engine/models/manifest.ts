/** manifest.json, which describes a network model. docs/models.md defines the format. */
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { rethrowWithContext } from '../../platform/errors.ts';

const FORMAT_VERSION = 1;

const createIntegerSchema = (min: number, max: number) => z.int().check(z.gte(min), z.lte(max));

// A model's digest hashes the parsed manifest, so the order of the keys must not change.
const commonFields = {
  version: z.literal(FORMAT_VERSION),
  largestScale: createIntegerSchema(2, 36),
  sha256: z.object({
    encoder: z.string(),
    decoder: z.string(),
    'encoder-int8': z.optional(z.string()),
    'encoder-float16': z.optional(z.string()),
    'decoder-float16': z.optional(z.string()),
  }),
};

const btcSchema = z.object({
  ...commonFields,
  method: z.literal('btc'),
  window: z.literal([3, 5, 7, 9]),
  depth: createIntegerSchema(0, 64),
  flatRange: createIntegerSchema(0, 255),
});

const rdnBtcSchema = z.object({
  ...commonFields,
  method: z.literal('rdn-btc'),
  margin: createIntegerSchema(1, 256),
});

const manifestSchema = z.discriminatedUnion('method', [btcSchema, rdnBtcSchema]);

export type BtcManifest = z.infer<typeof btcSchema>;

export type RdnBtcManifest = z.infer<typeof rdnBtcSchema>;

export type Manifest = BtcManifest | RdnBtcManifest;

export async function readManifest(directory: string): Promise<Manifest> {
  const json: unknown = await readFile(join(directory, 'manifest.json'))
    .then((bytes): unknown => JSON.parse(new TextDecoder().decode(bytes)))
    .catch(rethrowWithContext('manifest.json'));
  const { data: manifest, error } = manifestSchema.safeParse(json);
  if (manifest) return manifest;
  const fieldName = error.issues[0].path.join('.');
  throw new Error(
    fieldName === 'version'
      ? `manifest.json isn't in format ${FORMAT_VERSION}, which this release reads; update Crispen, or export the model again`
      : `manifest.json has no valid ${fieldName || 'content'}; export the model again`,
  );
}
