/** Redraws a screen as Tesseract expects a page: dark text on white. */
import {
  createBlankRaster,
  toRasterRegion,
  type Raster,
  type RasterRegion,
} from '../shared/raster.ts';
import { mapBackground } from './background.ts';

/** A pixel that differs less from its background, in every channel, is not ink. */
const MIN_INK_CONTRAST = 40;

export interface TextPage {
  raster: RasterRegion;
  /** 1 for each pixel that is clearly darker than white. */
  isInk: Uint8Array;
}

/** Composites an RGBA raster on white, or on black if its visible pixels are light. */
function flattenRaster(raster: Raster): Raster {
  if (raster.channels === 3) return raster;
  const { data } = raster;
  let lightness = 0;
  for (let offset = 0; offset < data.length; offset += 4) {
    lightness += (data[offset + 1] - 128) * data[offset + 3];
  }
  const background = lightness > 0 ? 0 : 255;
  const output = createBlankRaster(raster, 3, data);
  for (let source = 0, target = 0; source < data.length; source += 4) {
    for (let channel = 0; channel < 3; channel++) {
      const difference = ((data[source + channel] - background) * data[source + 3]) / 255;
      output.data[target++] = background + Math.round(difference);
    }
  }
  return output;
}

/** screen has 8 bits a sample. The channels stay separate, since subpixel text has detail in each. */
export function createTextPage(screen: Raster): TextPage {
  const input = flattenRaster(screen);
  const { width, height, data } = input;
  const backgroundIndices = mapBackground(input);
  const raster = toRasterRegion(createBlankRaster(input, 3, data));
  const isInk = new Uint8Array(width * height);
  for (let index = 0; index < isInk.length; index++) {
    for (let channel = 0; channel < 3; channel++) {
      const offset = index * 3 + channel;
      const contrast = Math.abs(data[offset] - data[backgroundIndices[index] * 3 + channel]);
      raster.data[offset] = 255 - contrast;
      if (contrast >= MIN_INK_CONTRAST) isInk[index] = 1;
    }
  }
  return { raster, isInk };
}
