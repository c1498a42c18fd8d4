/** Renders pairs with Chromium, which rasterises one layout at two scales. */
import { writeFile } from 'node:fs/promises';
import { chromium, type Browser } from 'playwright-core';
import which from 'which';
import type { Size } from '../../electron/shared/geometry.ts';
import { writeFontconfig, type SubpixelOrder } from './fontconfig.ts';
import { generatePage } from './page.ts';
import { getCanvas, getPairPath, listPairIndices, type CorpusOptions } from './pairs.ts';
import { Random } from './random.ts';

const DEFAULT_PAIR_COUNT = 900;

type PageRenderer = (html: string, size: Size, scale: number) => Promise<Buffer>;

async function launchBrowser(
  options: CorpusOptions,
  subpixelOrder: SubpixelOrder,
): Promise<Browser> {
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? (await which('chromium')),
    env: {
      ...process.env,
      FONTCONFIG_FILE: writeFontconfig(options.temporaryDirectory, subpixelOrder),
    },
    args: ['--disable-gpu', subpixelOrder === 'none' ? '--disable-lcd-text' : '--enable-lcd-text'],
  });
}

async function createPageRenderer(browser: Browser): Promise<PageRenderer> {
  const page = await browser.newPage({ viewport: { width: 400, height: 300 }, offline: true });
  const devtools = await page.context().newCDPSession(page);
  return async (html, { width, height }, scale) => {
    await page.setContent(html);
    const { data } = await devtools.send('Page.captureScreenshot', {
      clip: { x: 0, y: 0, width, height, scale },
      optimizeForSpeed: true,
    });
    return Buffer.from(data, 'base64');
  };
}

export async function drawInterfacePairs(options: CorpusOptions): Promise<void> {
  const subpixelOrders = ['none', 'rgb', 'bgr'] as const;
  await using resources = new AsyncDisposableStack();
  const browsers: Browser[] = [];
  for (const order of subpixelOrders)
    browsers.push(resources.use(await launchBrowser(options, order)));
  // The ground truth has greyscale antialiasing: subpixel fringes exist only in the input.
  const [renderGroundTruth, renderGrey, renderRgb, renderBgr] = await Promise.all(
    [browsers[0], ...browsers].map(createPageRenderer),
  );
  for (const index of listPairIndices(options, DEFAULT_PAIR_COUNT)) {
    const random = new Random(options.seed, 'interface', index);
    const canvas = getCanvas(index);
    const renderInput = random.pickWeighted([
      [renderGrey, 48],
      [renderRgb, 47],
      [renderBgr, 5],
    ]);
    const html = await generatePage(random, canvas);
    const [input, groundTruth] = await Promise.all([
      renderInput(html, canvas, 1),
      renderGroundTruth(html, canvas, canvas.scale),
    ]);
    await writeFile(getPairPath(options, 'interface', index, 1), input);
    await writeFile(getPairPath(options, 'interface', index, canvas.scale), groundTruth);
  }
}
