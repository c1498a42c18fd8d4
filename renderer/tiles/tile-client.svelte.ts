/** The renderer's end of a tile port, for the viewer and for the magnifiers. */
import { getPixelCount, intersectRects, type Rect } from '../../electron/shared/geometry.ts';
import type { TilePixels, TileUpdate } from '../../electron/shared/ipc/tile-protocol.ts';
import { getRedactionKey, type View } from '../../electron/shared/view.ts';
import { toImageData } from '../shared/image-data.ts';

export interface Tile<Image> extends Rect {
  image: Image;
  isRefined?: boolean;
  /** The image that this one fades in over. */
  fade?: { previous: Image; startTimeMs: number };
}

export interface TileLayer<Image> {
  zoom: number;
  redactionKey: string;
  /** By position key. */
  tiles: Map<string, Tile<Image>>;
}

interface TileClientOptions<Image> {
  createImage: (pixels: ImageData) => Image | Promise<Image>;
  releaseImage?: (image: Image) => void;
  /** Layers of earlier zooms can be shown, scaled, until the current one is complete. */
  maxLayerCount: number;
  /** Called when an update has been applied. */
  onUpdate?: (update: TileUpdate) => void;
}

export class TileClient<Image> {
  /** Increases with each change. It is the only reactive field, so read it with the others. */
  revision = $state(0);
  /** index counts the frames that the source has sent. */
  source?: Tile<Image> & { area: Rect; index: number };
  /** Oldest first. */
  layers: TileLayer<Image>[] = [];
  isBlocked = false;
  readonly #options: TileClientOptions<Image>;
  #port?: MessagePort;
  #view?: View;
  /** Images may be created asynchronously, but updates must apply in order. */
  #applying = Promise.resolve();

  constructor(options: TileClientOptions<Image>) {
    this.#options = options;
  }

  /** Drops the tiles of the previous port, and keeps its source until the new one sends its own. */
  attachPort(port: MessagePort): void {
    this.detachPort();
    this.#port = port;
    port.onmessage = ({ data }: MessageEvent<TileUpdate>) => {
      this.#applying = this.#applying.then(() => this.#applyUpdate(data, port));
    };
    if (this.#view) port.postMessage(this.#view);
    this.revision++;
  }

  detachPort(): void {
    this.#port?.close();
    this.#port = undefined;
    for (const layer of this.layers.splice(0)) this.#releaseTiles(layer.tiles.values());
  }

  releaseSource(): void {
    this.#releaseTiles([this.source]);
    this.source = undefined;
  }

  requestView(view: View): void {
    this.#port?.postMessage(view);
    this.#view = view;
  }

  /** Returns the current layer's tiles, or none if it lacks zoom or the requested redactions. */
  listTiles(zoom: number): Tile<Image>[] {
    const layer = this.layers.at(-1);
    const isCurrent = layer?.zoom === zoom && layer.redactionKey === getRedactionKey(this.#view);
    return isCurrent ? [...layer.tiles.values()] : [];
  }

  /** Returns whether tiles cover all of rect, which is in the image enlarged by zoom. */
  coversRect(rect: Rect, zoom: number): boolean {
    let missingPixelCount = getPixelCount(rect);
    for (const tile of this.listTiles(zoom)) {
      const overlap = intersectRects(tile, rect);
      if (overlap) missingPixelCount -= getPixelCount(overlap);
    }
    return missingPixelCount === 0;
  }

  async #createTile(pixels: TilePixels): Promise<Tile<Image>> {
    const { x, y, width, height, isRefined } = pixels;
    const image = await this.#options.createImage(toImageData(pixels));
    return { x, y, width, height, isRefined, image };
  }

  async #applyUpdate(update: TileUpdate, port: MessagePort): Promise<void> {
    const { source, layer, tiles, moves = [], isBlocked } = update;
    const [sourceTile, ...newTiles] = await Promise.all(
      [source?.pixels, ...tiles.values()].map((pixels) => pixels && this.#createTile(pixels)),
    );
    if (port !== this.#port) return this.#releaseTiles([sourceTile, ...newTiles]);
    if (source) {
      this.#releaseTiles([this.source]);
      this.source = { ...sourceTile!, area: source.area, index: (this.source?.index ?? 0) + 1 };
    }
    if (layer) this.#startLayer(layer);
    for (const [index, positionKey] of [...tiles.keys()].entries()) {
      const [layerTiles, tile] = [this.layers.at(-1)!.tiles, newTiles[index]];
      const previous = layerTiles.get(positionKey);
      if (previous && tiles.get(positionKey)?.fadesIn)
        tile!.fade = { previous: previous.image, startTimeMs: performance.now() };
      else this.#releaseTiles([previous]);
      if (tile) layerTiles.set(positionKey, tile);
      else layerTiles.delete(positionKey);
    }
    for (const [positionKey, corner] of moves)
      Object.assign(this.layers.at(-1)!.tiles.get(positionKey) ?? {}, corner);
    this.isBlocked = isBlocked;
    this.revision++;
    this.#options.onUpdate?.(update);
  }

  #startLayer(layer: NonNullable<TileUpdate['layer']>): void {
    this.layers = this.layers.filter(({ tiles }) => tiles.size > 0);
    // eslint-disable-next-line svelte/prefer-svelte-reactivity -- revision signals each change.
    this.layers.push({ ...layer, tiles: new Map() });
    if (this.layers.length > this.#options.maxLayerCount)
      this.#releaseTiles(this.layers.shift()!.tiles.values());
  }

  #releaseTiles(tiles: Iterable<Tile<Image> | undefined>): void {
    for (const tile of tiles) if (tile) this.#options.releaseImage?.(tile.image);
  }
}
