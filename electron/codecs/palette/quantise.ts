/**
 * Reduces an image to the smallest palette with which it looks the same, without dithering. sharp's
 * quantiser can't be used, because it has no way to keep the colours of flat areas exact.
 */
import { getPixelCount, getSize, type Size } from '../../shared/geometry.ts';
import type { Raster } from '../../shared/raster.ts';
import { ColourClusters, MAX_PALETTE_SIZE } from './colour-clusters.ts';
import { countColours, findFlatColours, visitRuns } from './histogram.ts';

const MIN_PSNR_DB = 42;
/** The palette grows until it is full, or reaches this PSNR with no colour farther than this. */
const TARGET_PSNR_DB = 50;
const TARGET_MAX_DISTANCE = 32;
/** A colour's weight is its pixel count to this power. Below 1, small icons keep their colours. */
const WEIGHT_EXPONENT = 0.7;
const GROWTH_FRACTION = 0.25;
const FINAL_ITERATION_COUNT = 4;

export interface IndexedImage extends Size {
  /** RGBA samples. */
  palette: Uint8Array;
  indices: Uint8Array;
}

/** An error in alpha counts as an error in colour. */
export function computePsnr(squaredErrorSum: number, size: Size): number {
  return 10 * Math.log10((255 ** 2 * 3 * getPixelCount(size)) / squaredErrorSum);
}

/** Returns undefined if no palette reaches MIN_PSNR_DB with exact flat areas. raster has 8 bits. */
export function quantiseRaster(raster: Raster): IndexedImage | undefined {
  const histogram = countColours(raster);
  if (!histogram) return undefined;
  const { indexByColour, pixelCounts } = histogram;
  const colours = [...indexByColour.keys()];
  const exactColours = colours.length <= MAX_PALETTE_SIZE ? colours : [...findFlatColours(raster)];
  if (exactColours.length > MAX_PALETTE_SIZE) return undefined;

  const clusters = new ColourClusters(colours, exactColours);
  const { assignments, squaredErrors } = clusters;
  const weights = pixelCounts.map((pixelCount) => pixelCount ** WEIGHT_EXPONENT);
  const measurePsnr = (): number =>
    computePsnr(
      squaredErrors.reduce((sum, error, index) => sum + error * pixelCounts[index], 0),
      raster,
    );
  const isOnTarget = (): boolean =>
    squaredErrors.every((error) => error <= TARGET_MAX_DISTANCE ** 2) &&
    measurePsnr() >= TARGET_PSNR_DB;
  while (clusters.centreCount < MAX_PALETTE_SIZE && !isOnTarget()) {
    clusters.splitClusters(Math.ceil(clusters.centreCount * GROWTH_FRACTION), weights);
    clusters.moveCentres(weights);
  }
  // The pixel counts themselves are the weights that maximise the PSNR.
  for (let i = 0; i < FINAL_ITERATION_COUNT && measurePsnr() < MIN_PSNR_DB; i++)
    clusters.moveCentres(pixelCounts);
  if (measurePsnr() < MIN_PSNR_DB) return undefined;

  const indices = new Uint8Array(getPixelCount(raster));
  visitRuns(raster, (colour, start, end) => {
    indices.fill(assignments[indexByColour.get(colour)!], start, end);
    return true;
  });
  return { ...getSize(raster), palette: clusters.getPalette(), indices };
}

export function expandIndexedImage({ palette, indices, ...size }: IndexedImage): Raster {
  const colours = new Uint32Array(palette.buffer);
  const pixels = new Uint32Array(indices.length);
  for (let i = 0; i < indices.length; i++) pixels[i] = colours[indices[i]];
  return { ...size, channels: 4, data: new Uint8Array(pixels.buffer) };
}
