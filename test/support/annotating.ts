/** Drives the viewer's annotation tools with the real pointer and keyboard. */
import { waitUntil } from './desktop.ts';

export function createAnnotator(app, desktop) {
  const getEdits = async () => (await app.getState()).selectedEdits;

  /** Returns a function from the selected image's pixels to the desktop's. */
  async function readMapping() {
    await app.waitForUpscaledView();
    const { documents, selectedId, selectedEdits } = await app.getState();
    const padding = selectedEdits.padding?.width ?? 0;
    const bounds = await app.page.locator('.backdrop').boundingBox();
    const zoom = bounds.width / (documents.find(({ id }) => id === selectedId).width + 2 * padding);
    const window = await app.electron.browserWindow(app.page);
    const origin = await window.evaluate((window) => window.getContentBounds());
    const ratio = await app.page.evaluate(() => devicePixelRatio);
    return ([x, y]) => [
      Math.round((origin.x + bounds.x + (x + padding) * zoom) * ratio),
      Math.round((origin.y + bounds.y + (y + padding) * zoom) * ratio),
    ];
  }

  /** Runs callback, and resolves with the edits once they have changed. */
  async function waitForEdit(callback) {
    const before = JSON.stringify(await getEdits());
    await callback();
    await waitUntil(async () => JSON.stringify(await getEdits()) !== before, 'the edits to change');
    return getEdits();
  }

  /** One point is a click. */
  async function dragThrough(...points) {
    const [start, ...rest] = points.map(await readMapping());
    const moves = rest.flatMap((point) => ['mousemove', ...point]);
    await desktop.runXdotool('mousemove', ...start, 'mousedown', 1, ...moves, 'mouseup', 1);
  }

  return {
    getEdits,
    readMapping,
    waitForEdit,
    dragThrough,
    pressForEdit: (...keys) => waitForEdit(() => desktop.runXdotool('key', ...keys)),
    async drawShape(toolKey, ...points) {
      await app.waitForUpscaledView();
      await desktop.runXdotool('key', toolKey);
      return (await waitForEdit(() => dragThrough(...points))).shapes.at(-1);
    },
  };
}
