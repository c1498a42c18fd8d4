/** Feeds mutated files to the parsers that this project wrote. fuzz.test.ts runs it under limits. */
import { gzipSync, gunzipSync } from 'node:zlib';
import sharp from 'sharp';
import { buildPng, parseChunks, writePngFrames } from '../../electron/codecs/containers/png.ts';
import { collectBytes } from '../../electron/codecs/containers/sink.ts';
import { getCheckedOutputSizes } from '../../electron/codecs/limits.ts';
import { getImageInfo, openImage } from '../../electron/codecs/open-image.ts';
import {
  packDictionary,
  unpackDictionary,
} from '../../electron/engine/methods/examples/dictionary.ts';
import { loadModel } from '../../electron/engine/models/load-model.ts';
import { findStamp } from '../../electron/upscaler/stamp.ts';
import { Random } from '../../models/corpus/random.ts';
import { joinTiffPages } from '../support/files.ts';
import { cropSample } from '../support/images.ts';

const RUN_COUNT = 150;
/** Larger images are valid, and would only measure the decoder. */
const MAX_DECODED_PIXEL_COUNT = 1_000_000;

function mutateBytes(random, original) {
  const bytes = Buffer.from(original);
  for (let mutationCount = random.nextInteger(1, 4); mutationCount > 0; mutationCount--) {
    const offset = random.nextInteger(
      0,
      (random.nextBoolean(0.5) ? Math.min(200, bytes.length) : bytes.length) - 1,
    );
    const value = random.pickItem([0, 1, 0x7f, 0xff, random.nextInteger(0, 255)]);
    bytes.fill(value, offset, Math.min(bytes.length, offset + random.pickItem([1, 1, 2, 4])));
  }
  return random.nextBoolean(0.2) ? bytes.subarray(0, random.nextInteger(0, bytes.length)) : bytes;
}

/** Keeps the checksums valid, so that the mutation reaches the parser. */
function mutatePngChunk(random, png) {
  const chunks = parseChunks(png).slice(0, -1);
  const chunk = random.pickItem(chunks);
  chunk.data = mutateBytes(random, chunk.data);
  return buildPng(chunks);
}

function mutateDictionaryBody(random, file) {
  const start = file.indexOf('\n') + 2;
  const body = mutateBytes(random, gunzipSync(file.subarray(start)));
  return Buffer.concat([file.subarray(0, start), gzipSync(body)]);
}

async function decodeImage(bytes) {
  const image = await openImage(bytes);
  const info = getImageInfo(image);
  getCheckedOutputSizes(info, { by: 'scale', value: 1 }, info.layout === 'pages' ? 'tiff' : 'png');
  if (info.sizes.some(({ width, height }) => width * height > MAX_DECODED_PIXEL_COUNT)) return;
  if (image.animation) await Array.fromAsync(image.animation.decodeFrames({}));
  else for (const page of image.pages) await page.decodePage();
}

const stills = await Promise.all(
  [0, 90].map((hue) =>
    cropSample(12, 8)
      .modulate({ hue })
      .negate(hue > 0)
      .toBuffer(),
  ),
);
const createAnimation = (format) =>
  sharp(stills, { join: { animated: true } })
    .toFormat(format)
    .toBuffer();
const apngFrames = stills.map((file) => ({
  file,
  x: 0,
  y: 0,
  width: 12,
  height: 8,
  delayMs: 40,
  blends: false,
}));
const { dictionary } = await loadModel('examples');
const entryCount = dictionary.sizes.length;
const takeEntries = (values) => values.subarray(0, (3 * values.length) / entryCount);
const smallDictionary = packDictionary({
  ...dictionary,
  ...Object.fromEntries(['sizes', 'low', 'high'].map((key) => [key, takeEntries(dictionary[key])])),
});
const hash = 'a'.repeat(24);
const targets = {
  apng: [
    await collectBytes((sink) =>
      writePngFrames(sink, { frames: apngFrames, frameCount: 2, loopCount: 0 }),
    ),
    decodeImage,
    mutatePngChunk,
  ],
  gif: [await createAnimation('gif'), decodeImage],
  webp: [await createAnimation('webp'), decodeImage],
  tiff: [
    await joinTiffPages(await Promise.all(stills.map((still) => sharp(still).tiff().toBuffer()))),
    decodeImage,
  ],
  jpeg: [await sharp(stills[0]).jpeg({ progressive: true }).toBuffer(), decodeImage],
  stamp: [Buffer.from(`Crispen 2 ${hash} ${hash} ${hash}`), findStamp],
  dictionary: [smallDictionary, unpackDictionary, mutateDictionaryBody],
};

const report = { acceptedCounts: {}, unclearErrors: [] };
for (const [name, [original, parseFile, mutateContent = mutateBytes]] of Object.entries(targets)) {
  await parseFile(original);
  const random = new Random(1, name);
  report.acceptedCounts[name] = 0;
  for (let runIndex = 0; runIndex < RUN_COUNT; runIndex++) {
    try {
      await parseFile((runIndex % 2 ? mutateContent : mutateBytes)(random, original));
      report.acceptedCounts[name]++;
    } catch (error) {
      if (
        /undefined|NaN|out of range|outside (the|buffer) bounds|Invalid (typed )?array/.test(
          error.message,
        )
      ) {
        report.unclearErrors.push(`${name}: ${error.message}`);
      }
    }
  }
}
console.log(JSON.stringify({ ...report, peakMegabytes: process.resourceUsage().maxRSS / 1000 }));
