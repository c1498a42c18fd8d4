/** The object through which the library, the command line and the app upscale. */
import type { ImageFile } from '../codecs/open-image.ts';
import { EngineSelector } from '../engine/devices/engine-selector.ts';
import type { Engine } from '../engine/engine.ts';
import { loadModel } from '../engine/models/load-model.ts';
import type { Model } from '../engine/models/model.ts';
import { drawConfidenceOverlay } from '../engine/pixels/confidence-overlay.ts';
import type { FeatureCache } from '../engine/tile-upscaler.ts';
import { DEVICES, type Device, type DeviceChoice } from '../shared/devices.ts';
import { expandRect, getPixelCount, type Rect } from '../shared/geometry.ts';
import {
  assertValidRaster,
  cropRaster,
  toRasterRegion,
  type Raster,
  type RasterRegion,
} from '../shared/raster.ts';
import type { ScaleMapping } from '../shared/scale-mapping.ts';
import { DEFAULT_MODEL } from '../shared/shipped-models.ts';
import { getTargetOutputSize, getTargetScale, toTargetSize } from '../shared/target-size.ts';
import type {
  BytesOptions,
  FileOptions,
  FileResult,
  RasterOptions,
  UpscalerOptions,
} from './options.ts';
import type { OutputPolicy } from './output-policy.ts';

let conversions: Promise<typeof import('./convert.ts')> | undefined;

/** Loads the codecs on first use, so that the engine's threads can start meanwhile. */
const importConversions = () => (conversions ??= import('./convert.ts'));

/** Owns a model, a device and their threads. The threads start with the first call. */
export class Upscaler implements AsyncDisposable {
  /** @internal */
  readonly model: Model;
  /** @internal As the model was requested, for the names of outputs. */
  readonly modelName: string;
  readonly #engines: EngineSelector;

  private constructor(
    model: Model,
    modelName: string,
    device: DeviceChoice,
    onWarning: (message: string) => void,
  ) {
    this.model = model;
    this.modelName = modelName;
    this.#engines = new EngineSelector(model, device, onWarning);
  }

  /** @internal */
  static async create(options: UpscalerOptions): Promise<Upscaler> {
    const { model = DEFAULT_MODEL, device = 'auto', onWarning = () => undefined } = options;
    if (device !== 'auto' && !DEVICES.includes(device)) {
      throw new TypeError(`expected device to be auto, ${DEVICES.join(', ')}, got ${device}`);
    }
    return new Upscaler(await loadModel(model, device), model, device, onWarning);
  }

  /** Starts the threads ahead of the first call. Resolves with the device that runs the model. */
  async start(): Promise<Device> {
    return (await this.getEngine()).device;
  }

  /** Upscales RGB or RGBA pixels with 8 or 16 bits a sample. */
  async upscaleRaster(raster: Raster, options: RasterOptions = {}): Promise<Raster> {
    const { restore, signal, onProgress } = options;
    assertValidRaster(raster);
    const size = toTargetSize(options);
    getTargetOutputSize(size, raster);
    const engine = await this.getEngine(getPixelCount(raster));
    const scale = getTargetScale(size, raster);
    const output = await engine.upscaleRaster(raster, scale, { restore, signal, onProgress });
    // The engine's output is in shared memory, which most APIs reject.
    const { width, height, channels, data } = cropRaster(toRasterRegion(output));
    return { width, height, channels, data };
  }

  /** Upscales the content of an image file, and resolves with the content of the output file. */
  async upscaleBytes(bytes: Uint8Array, options: BytesOptions = {}): Promise<Uint8Array> {
    return (await importConversions()).convertBytes(this, bytes, options);
  }

  /** Writes outputPath atomically, and creates its directory if necessary. */
  async upscaleFile(
    inputPath: string,
    outputPath: string,
    options: FileOptions = {},
  ): Promise<FileResult> {
    return (await import('./convert-file.ts')).convertFile(this, inputPath, outputPath, options);
  }

  /** Stops the threads. Calls that are in progress reject with the code CLOSED. */
  close(): Promise<void> {
    return this.#engines.close();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  /** @internal Starts the threads in the background, unless a GPU was requested. A small job needs fewer. */
  prepareCpu(isSmallJob = false): void {
    this.#engines.prepareCpu(isSmallJob);
  }

  /** @internal Like upscaleBytes, for an image that is open already, such as a capture. */
  async upscaleImage(image: ImageFile, options: BytesOptions): Promise<Uint8Array> {
    return (await importConversions()).convertImage(this, image, options);
  }

  /** @internal Like upscaleImage, and writes the output. It has no stamp, since it has no input file. */
  async saveImage(
    image: ImageFile,
    outputPath: string,
    options: BytesOptions & OutputPolicy,
  ): Promise<void> {
    return (await importConversions()).saveImage(this, image, outputPath, options);
  }

  /** @internal Upscales one tile. source must contain the tile and the model's margin. */
  async upscaleTile(
    source: RasterRegion,
    tile: Rect,
    mapping: ScaleMapping,
    {
      showsConfidence,
      featureCache,
    }: { showsConfidence?: boolean; featureCache?: FeatureCache } = {},
  ): Promise<RasterRegion> {
    const engine = await this.getEngine();
    const padded = cropRaster(source, expandRect(tile, this.model.margin, mapping.inputSize));
    const [output, confidences] = await Promise.all([
      engine.upscaleTile(padded, tile, mapping, featureCache),
      showsConfidence && engine.computeConfidence(padded, tile, mapping),
    ]);
    if (confidences) drawConfidenceOverlay(output, confidences, tile, mapping);
    return output;
  }

  /** @internal pixelCount is that of the job's input. Without it, the job counts as large. */
  getEngine(pixelCount = Infinity): Promise<Engine> {
    return this.#engines.getEngine(pixelCount);
  }
}

/** Loads a model. Rejects if it is missing or damaged. Close the upscaler to stop its threads. */
export function createUpscaler(options: UpscalerOptions = {}): Promise<Upscaler> {
  return Upscaler.create(options);
}
