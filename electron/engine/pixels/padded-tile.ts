import { clampNumber, type Rect, type Size } from '../../shared/geometry.ts';
import { getPixelOffset, type RasterRegion, type Samples } from '../../shared/raster.ts';

function packRow(
  data: Samples,
  rowOffset: number,
  columnOffsets: Int32Array,
  colours: Float64Array,
  startIndex: number,
): void {
  for (let column = 0; column < columnOffsets.length; column++) {
    const offset = rowOffset + columnOffsets[column];
    colours[startIndex + column] =
      (data[offset] * 0x10000 + data[offset + 1]) * 0x10000 + data[offset + 2];
  }
}

/** Returns whether each channel of colour is between those of a and b. All are packed colours. */
export function isColourBetween(colour: number, a: number, b: number): boolean {
  return [1, 0x10000, 0x10000 ** 2].every((unit) => {
    const getSample = (packedColour: number): number => Math.floor(packedColour / unit) % 0x10000;
    return (getSample(colour) - getSample(a)) * (getSample(colour) - getSample(b)) <= 0;
  });
}

/** A tile and a margin around it. Outside the image, the edge pixels are replicated. */
export class PaddedTile {
  /** The image position of the margin's top left corner. */
  readonly x: number;
  readonly y: number;
  readonly width: number;
  /** A pixel's offset in source.data is the sum of its row's entry and its column's. */
  readonly rowOffsets: Int32Array;
  readonly columnOffsets: Int32Array;
  /** Each pixel's RGB packed into one number, with 16 bits a channel, in row-major order. */
  readonly colours: Float64Array;
  readonly source: RasterRegion;
  readonly tile: Rect;
  readonly imageSize: Size;

  constructor(
    source: RasterRegion,
    tile: Rect,
    imageSize: Size,
    margin: number,
    allocateColours = (length: number) => new Float64Array(length),
  ) {
    this.source = source;
    this.tile = tile;
    this.imageSize = imageSize;
    const { data, channels } = source;
    const [x, y, width] = [tile.x - margin, tile.y - margin, tile.width + 2 * margin];
    const rowOffsets = new Int32Array(tile.height + 2 * margin).map((_, i) =>
      getPixelOffset(source, 0, clampNumber(y + i, 0, imageSize.height - 1)),
    );
    const columnOffsets = new Int32Array(width).map(
      (_, i) => clampNumber(x + i, 0, imageSize.width - 1) * channels,
    );
    const colours = allocateColours(rowOffsets.length * width);
    rowOffsets.forEach((offset, row) => packRow(data, offset, columnOffsets, colours, row * width));
    [this.x, this.y, this.width] = [x, y, width];
    [this.rowOffsets, this.columnOffsets, this.colours] = [rowOffsets, columnOffsets, colours];
  }
}
