/** A third-party ONNX upscaler. `input` is 1×3×H×W in 0..1; `output` is a multiple of that size. */
import { availableParallelism } from 'node:os';
import { parse } from 'node:path';
import type { InferenceSession, Tensor } from 'onnxruntime-node';
import { createSharpImage, toRaster } from '../../electron/codecs/pixels.ts';
import { ort } from '../../electron/engine/runtime.ts';
import { rethrowWithContext } from '../../electron/platform/errors.ts';
import { cropRaster, toRasterRegion, type Raster } from '../../electron/shared/raster.ts';
import { getOutputSize, scaleSize } from '../../electron/shared/scale-mapping.ts';
import { resampleRaster } from '../../models/corpus/resample.ts';

export class Peer {
  readonly name: string;
  readonly #session: InferenceSession;

  private constructor(name: string, session: InferenceSession) {
    this.name = name;
    this.#session = session;
  }

  static async loadFile(path: string): Promise<Peer> {
    const session = await ort.InferenceSession.create(path, {
      intraOpNumThreads: availableParallelism(),
      // Spinning threads would take CPU time from the next measurement.
      extra: { session: { intra_op: { allow_spinning: '0' } } },
    }).catch(rethrowWithContext(`can't load the peer ${path}`));
    return new Peer(parse(path).name, session);
  }

  /** Converts the raster to a tensor, and returns a function that runs only the inference. */
  prepareInference({ width, height, data }: Raster): () => Promise<Tensor> {
    const pixelCount = width * height;
    const planes = new Float32Array(pixelCount * 3);
    for (let i = 0; i < planes.length; i++) {
      planes[i] = data[(i % pixelCount) * 3 + Math.floor(i / pixelCount)] / 255;
    }
    const input = new ort.Tensor(planes, [1, 3, height, width]);
    return async () => (await this.#session.run({ input })).output;
  }

  /** Applies the network until scale is reached, then downscales, as the peers' own programs do. */
  async upscaleRaster(image: Raster, scale: number): Promise<Raster> {
    const size = getOutputSize(image, scale);
    let output = await this.#runNetwork(image);
    while (output.width < size.width) output = await this.#runNetwork(output);
    return resampleRaster(output, size, 'bicubic');
  }

  async #runNetwork(image: Raster): Promise<Raster> {
    // waifu2x needs even sides.
    const padding = { right: image.width % 2, bottom: image.height % 2 };
    const paddedImage = await toRaster(
      createSharpImage(image).extend({ ...padding, extendWith: 'copy' }),
    );
    const output = await this.prepareInference(paddedImage)();
    const [, , height, width] = output.dims;
    const planes = output.data as Float32Array;
    const pixelCount = width * height;
    const pixels = new Uint8ClampedArray(pixelCount * 3);
    for (let i = 0; i < pixels.length; i++) {
      pixels[i] = planes[(i % 3) * pixelCount + Math.floor(i / 3)] * 255;
    }
    const raster: Raster = { width, height, channels: 3, data: new Uint8Array(pixels.buffer) };
    return cropRaster(toRasterRegion(raster), {
      x: 0,
      y: 0,
      ...scaleSize(image, width / paddedImage.width),
    });
  }
}
