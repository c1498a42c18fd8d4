/** A private X server with a window manager, and another program's windows on it. */
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import x11 from 'x11';
import { getPackagePath } from '../../electron/platform/package-root.ts';

export const Z_PIXMAP = 2;
const UNMAPPED = 0;

/** Red and blue pixels alternate. createRaster would take seconds for a whole screen. */
export function createCheckerboard(width, height) {
  const data = new Uint8Array(width * height * 3);
  for (let y = 0; y < height; y++)
    for (let x = 0; x < width; x++) data[(y * width + x) * 3 + ((x + y) % 2 ? 0 : 2)] = 255;
  return { width, height, channels: 3, data };
}

/** Converts between RGB and the X server's BGRX. The strides are in bytes per pixel. */
export function swapRedAndBlue(input, inputStride, outputStride) {
  const output = Buffer.alloc((input.length / inputStride) * outputStride);
  for (let i = 0, j = 0; i < input.length; i += inputStride, j += outputStride) {
    output[j] = input[i + 2];
    output[j + 1] = input[i + 1];
    output[j + 2] = input[i];
  }
  return output;
}

const TIMEOUT_MS = 30_000;

/** Polls condition until it gives a truthy value, and returns that. Its last error is the timeout's cause. */
export async function waitUntil(condition, description = condition) {
  let lastError;
  for (const deadline = Date.now() + TIMEOUT_MS; Date.now() < deadline; await setTimeout(25)) {
    try {
      const value = await condition();
      if (value) return value;
    } catch (error) {
      lastError = error;
    }
  }
  throw new Error(`timed out after ${TIMEOUT_MS} ms waiting for ${description}`, {
    cause: lastError,
  });
}

/** monitors lists the rectangles of the screens, for a desktop that has more than one. */
export async function startDesktop({ width = 1600, height = 1000, scale = 1, monitors = [] } = {}) {
  const config = getPackagePath('test', 'support', 'dummy-xorg.conf');
  const [program, ...serverArgs] =
    monitors.length > 0
      ? [
          '/usr/lib/xorg/Xorg',
          '-config',
          config,
          '-logfile',
          join(tmpdir(), `crispen-xorg-${process.getuid()}.log`),
          '-novtswitch',
        ]
      : ['Xvfb', '-screen', '0', `${width}x${height}x24`];
  const server = spawn(
    program,
    [...serverArgs, '-displayfd', '1', '-nolisten', 'tcp', '-noreset'],
    {
      stdio: ['ignore', 'pipe', 'ignore'],
    },
  );
  const DISPLAY = `:${String((await once(server.stdout, 'data'))[0]).trim()}`;
  // Isolates every program from the desktop session that started the tests.
  const env = {
    DISPLAY,
    WAYLAND_DISPLAY: undefined,
    XDG_SESSION_TYPE: 'x11',
    DBUS_SESSION_BUS_ADDRESS: 'disabled:',
    GSETTINGS_BACKEND: 'memory',
  };
  const options = { env: { ...process.env, ...env } };
  const runProgram = async (program, ...args) =>
    (await promisify(execFile)(program, args.map(String), options)).stdout.trim();
  await runProgram(
    'xprop',
    '-root',
    '-f',
    'RESOURCE_MANAGER',
    '8s',
    '-set',
    'RESOURCE_MANAGER',
    `Xft.dpi:\t${96 * scale}\n`,
  );
  const layoutArgs = [];
  for (const [i, { x, y, width, height }] of monitors.entries()) {
    const timings = [...Array(4).fill(width), ...Array(4).fill(height)];
    await runProgram('xrandr', '--newmode', `mode${i}`, 60, ...timings);
    await runProgram('xrandr', '--addmode', `DUMMY${i}`, `mode${i}`);
    layoutArgs.push('--output', `DUMMY${i}`, '--mode', `mode${i}`, '--pos', `${x}x${y}`);
  }
  if (layoutArgs.length > 0) {
    await runProgram('xrandr', ...layoutArgs);
    // A dummy output counts as connected only once it is probed with a mode set.
    await runProgram('xrandr', '--query');
  }
  const windowManager = spawn('openbox', ['--startup', 'echo ready'], {
    ...options,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  await new Promise((resolve) =>
    windowManager.stdout.on('data', (text) => String(text).includes('ready') && resolve()),
  );

  const display = await promisify(x11.createClient)({ display: DISPLAY, shm: false });
  const { client } = display;
  const { root } = display.screen[0];
  client.on('error', () => undefined);
  const sendRequest = (request, ...args) => promisify(client[request].bind(client))(...args);

  function uploadImage({ width, height, data }, pixmap, graphicsContext) {
    const bgrx = swapRedAndBlue(data, 3, 4);
    // One request holds at most 16 MB.
    for (let top = 0; top < height; top += 1000) {
      const rowBytes = bgrx.subarray(top * width * 4, (top + 1000) * width * 4);
      client.PutImage(
        Z_PIXMAP,
        pixmap,
        graphicsContext,
        width,
        rowBytes.length / width / 4,
        0,
        top,
        0,
        24,
        rowBytes,
      );
    }
  }

  return {
    env,
    sendRequest,
    runProgram,
    client,
    root,
    runXdotool: (...args) => runProgram('xdotool', ...args),
    getActiveWindowTitle: () => runProgram('xdotool', 'getactivewindow', 'getwindowname'),

    /** Presses Alt+F4, and waits until the active window is unmapped. */
    async hideActiveWindow() {
      const id = Number(await runProgram('xdotool', 'getactivewindow'));
      await runProgram('xdotool', 'key', 'alt+F4');
      await waitUntil(
        async () => (await sendRequest('GetWindowAttributes', id)).mapState === UNMAPPED,
        `window ${id} to be unmapped`,
      );
    },

    /** As in most programs, the window draws only on an Expose event. */
    async showWindow(title, image, x, y) {
      const { width, height } = image;
      const [id, graphicsContext, pixmap] = [client.AllocID(), client.AllocID(), client.AllocID()];
      client.CreateWindow(id, root, x, y, width, height, 0, 0, 0, 0, {
        eventMask: x11.eventMask.Exposure,
      });
      client.CreateGC(graphicsContext, id, { graphicsExposures: 0 });
      client.CreatePixmap(pixmap, id, 24, width, height);
      const drawWindow = () =>
        client.CopyArea(pixmap, id, graphicsContext, 0, 0, 0, 0, width, height);
      const replaceImage = (nextImage) => {
        uploadImage(nextImage, pixmap, graphicsContext);
        drawWindow();
      };
      replaceImage(image);
      const [name, utf8] = await Promise.all(
        ['_NET_WM_NAME', 'UTF8_STRING'].map((atom) => sendRequest('InternAtom', false, atom)),
      );
      client.ChangeProperty(0, id, name, utf8, 8, Buffer.from(title));
      await new Promise((resolve) => {
        client.on(
          'event',
          ({ name, wid }) => name === 'Expose' && wid === id && resolve(drawWindow()),
        );
        client.MapWindow(id);
      });
      await runProgram('xdotool', 'windowmove', id, x, y);
      // The window manager's frame offsets the content from x and y.
      const position = await waitUntil(async () => {
        const { destX, destY } = await sendRequest('TranslateCoordinates', id, root, 0, 0);
        return Math.abs(destX - x) < 8 && Math.abs(destY - y) < 60 && { x: destX, y: destY };
      });
      return { id, ...position, width, height, replaceImage };
    },

    /** Shows image in a frameless window that covers the desktop. scrollTo sets its first visible row. */
    async coverDesktop(image) {
      const [id, graphicsContext, pixmap] = [client.AllocID(), client.AllocID(), client.AllocID()];
      const eventMask = x11.eventMask.Exposure;
      client.CreateWindow(id, root, 0, 0, width, height, 0, 0, 0, 0, {
        overrideRedirect: 1,
        eventMask,
      });
      client.CreateGC(graphicsContext, id, { graphicsExposures: 0 });
      client.CreatePixmap(pixmap, id, 24, image.width, image.height);
      uploadImage(image, pixmap, graphicsContext);
      let top = 0;
      const scrollTo = (row) =>
        client.CopyArea(pixmap, id, graphicsContext, 0, (top = row), 0, 0, width, height);
      client.on('event', ({ name, wid }) => name === 'Expose' && wid === id && scrollTo(top));
      client.MapWindow(id);
      client.LowerWindow(id);
      await sendRequest('GetInputFocus');
      /** colour is 0xRRGGBB. The next scrollTo erases the rectangle. */
      function fillWindowRect({ x, y, width, height }, colour) {
        client.ChangeGC(graphicsContext, { foreground: colour });
        client.PolyFillRectangle(id, graphicsContext, [x, y, width, height]);
      }
      return { scrollTo, fillWindowRect };
    },

    async takeScreenshot(rect = { x: 0, y: 0, width, height }) {
      const { x, y, width, height } = rect;
      const { data } = await sendRequest(
        'GetImage',
        Z_PIXMAP,
        root,
        x,
        y,
        width,
        height,
        0xffffffff,
      );
      return { width, height, channels: 3, data: swapRedAndBlue(data, 4, 3) };
    },

    /** Starts a compositor, which ends with the X server. */
    async startCompositor() {
      spawn('xcompmgr', ['-n'], { ...options, stdio: 'ignore' });
      const selection = await sendRequest('InternAtom', false, '_NET_WM_CM_S0');
      await waitUntil(() => sendRequest('GetSelectionOwner', selection), 'the compositor to start');
    },

    async readClipboard() {
      const args = ['-selection', 'clipboard', '-o', '-t', 'image/png'];
      return (
        await promisify(execFile)('xclip', args, { ...options, encoding: 'buffer', maxBuffer: 1e9 })
      ).stdout;
    },

    async writeClipboard(content, type) {
      const child = spawn('xclip', ['-selection', 'clipboard', '-t', type], {
        ...options,
        stdio: ['pipe', 'ignore', 'ignore'],
      });
      child.stdin.end(content);
      await once(child, 'exit');
    },

    async stopDesktop() {
      client.terminate();
      windowManager.kill();
      server.kill();
      await once(server, 'exit');
    },
  };
}
