/** Small images of flat colour patches, with each kind of colour tag. */
import { packIntegers } from '../../electron/codecs/containers/frame.ts';
import { findNclx } from '../../electron/codecs/containers/heif.ts';
import { insertChunks } from '../../electron/codecs/containers/png.ts';
import { createSharpImage } from '../../electron/codecs/pixels.ts';
import { createRaster } from './images.ts';

export const PATCH_SIDE = 16;
export const PATCH_COLOURS = [
  [13, 17, 23],
  [90, 90, 90],
  [150, 110, 80],
  [70, 130, 100],
  [170, 170, 170],
  [200, 190, 170],
];

export const createPatches = () =>
  createSharpImage(
    createRaster(
      PATCH_SIDE * PATCH_COLOURS.length,
      PATCH_SIDE,
      (x) => PATCH_COLOURS[Math.floor(x / PATCH_SIDE)],
    ),
  );

const createFixedPointChunk = (type, ...values) => ({
  type,
  data: packIntegers('BE', ...values.map((value) => [Math.round(value * 100_000), 4])),
});
const createGamma = (exponent) => createFixedPointChunk('gAMA', 1 / exponent);
const createChromaticities = (...green) =>
  createFixedPointChunk('cHRM', 0.3127, 0.329, 0.64, 0.33, ...green, 0.15, 0.06);
const createCicp = (primaries, transfer) => ({
  type: 'cICP',
  data: Buffer.of(primaries, transfer, 0, 1),
});

const createPng = async (...chunks) => insertChunks(await createPatches().png().toBuffer(), chunks);

async function createAvif(primaries, transfer) {
  const file = await createPatches().avif({ lossless: true, effort: 0 }).toBuffer();
  findNclx(file).set([0, primaries, 0, transfer]);
  return file;
}

export const createTaggedImages = () => ({
  'profile.png': createPatches().withIccProfile('p3').png().toBuffer(),
  'srgb.png': createPng(
    { type: 'sRGB', data: Buffer.of(0) },
    createGamma(2.2),
    createChromaticities(0.3, 0.6),
  ),
  'gamma-default.png': createPng(createGamma(2.2)),
  'gamma.png': createPng(createGamma(1.8)),
  'chromaticities.png': createPng(createGamma(2.2), createChromaticities(0.21, 0.71)),
  'cicp-p3.png': createPng(createCicp(12, 13), createGamma(1.8)),
  'cicp-709.png': createPng(createCicp(1, 1)),
  'cicp-pq.png': createPng(createCicp(9, 16)),
  'cicp-hlg.png': createPng(createCicp(9, 18)),
  'nclx-709.avif': createAvif(1, 1),
  'nclx-2020.avif': createAvif(9, 14),
  'nclx-p3.avif': createAvif(12, 13),
  'nclx-pq.avif': createAvif(9, 16),
});
