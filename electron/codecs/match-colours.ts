/** Converts sRGB pixels to the colour space of an output, so that they can be drawn on it. */
import { mkdtempDisposable, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createBlankRaster, type Raster } from '../shared/raster.ts';
import { convertFromSrgb } from './colour-conversion.ts';
import { readColourTags } from './colour-tags.ts';
import { readHeader, type ImageMetadata } from './decode.ts';
import { encodeImage } from './encode.ts';
import { createSharpImage, toRaster } from './pixels.ts';

/** Takes and gives 8 bits a sample. */
export type ColourConverter = (raster: Raster) => Raster | Promise<Raster>;

async function convertToProfile(raster: Raster, profile: Buffer): Promise<Raster> {
  // sharp reads a profile only from a file.
  await using directory = await mkdtempDisposable(join(tmpdir(), 'crispen-profile-'));
  const path = join(directory.path, 'output.icc');
  await writeFile(path, profile);
  return await toRaster(createSharpImage(raster).withIccProfile(path));
}

export async function createColourConverter(metadata: ImageMetadata): Promise<ColourConverter> {
  if (!metadata.metadataPng && !metadata.colourChunks?.length) return (raster) => raster;
  const pixel = createBlankRaster({ width: 1, height: 1 }, 3, new Uint8Array());
  const taggedPng = await encodeImage({ ...metadata, raster: pixel }, 'png');
  const header = await readHeader(taggedPng);
  const { space, cicp } = readColourTags(taggedPng, header);
  if (space) return (raster) => convertFromSrgb(raster, space);
  return (raster) => (header.icc && !cicp ? convertToProfile(raster, header.icc) : raster);
}
