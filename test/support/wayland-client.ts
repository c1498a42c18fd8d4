/** Another program on a test compositor: a pointer, a keyboard, and known pixels on each output. */
import { hash } from 'node:crypto';
import { closeSync, writeSync } from 'node:fs';
import { WaylandConnection } from '../../electron/capture/wayland/connection.ts';
import { createMemoryFile } from '../../electron/capture/wayland/libc.ts';
import { listOutputs } from '../../electron/capture/wayland/outputs.ts';
import { createShmBuffer } from '../../electron/capture/wayland/shm-buffer.ts';
import { getBoundingRect } from '../../electron/shared/geometry.ts';
import { swapRedAndBlue } from './desktop.ts';

const KEYMAP = `xkb_keymap { xkb_keycodes { include "evdev" }; xkb_types { include "complete" };
  xkb_compat { include "complete" }; xkb_symbols { include "pc+us" }; };\0`;
/** Linux's input event codes. */
const KEY_CODES = {
  Escape: 1,
  Return: 28,
  ctrl: 29,
  shift: 42,
  s: 31,
  c: 46,
  v: 47,
  r: 19,
  p: 25,
  b: 48,
};
const MODIFIER_MASKS = { shift: 1, ctrl: 4 };
const LEFT_BUTTON = 0x110;
const POINTER = { create: 0, move: 0, moveTo: 1, button: 2, frame: 4 };
const SEAT_POINTER = { get: 0, setCursor: 0 };
const KEYBOARD = { create: 0, keymap: 0, key: 1, modifiers: 2 };
const SURFACE = { create: 0, attach: 1, damage: 2, commit: 6 };
const LAYER = { create: 0, background: 0, setAnchor: 1, allEdges: 15, ackConfigure: 6 };
const VIEWPORT = { create: 1, setDestination: 2 };
const XRGB_FORMAT = 1;
/** Subdivisions of a logical pixel in the pointer's coordinates. */
const POINTER_RESOLUTION = 256;

export async function connectTestClient(socketPath) {
  const connection = await WaylandConnection.open(socketPath);
  const sendRequest = connection.sendRequest.bind(connection);
  const getTimeMs = () => Math.round(performance.now());
  const seatId = connection.bindGlobal('wl_seat');
  const pointerId = sendRequest(
    connection.bindGlobal('zwlr_virtual_pointer_manager_v1'),
    POINTER.create,
    seatId,
    {},
  );
  const keyboardId = sendRequest(
    connection.bindGlobal('zwp_virtual_keyboard_manager_v1'),
    KEYBOARD.create,
    seatId,
    {},
  );
  const keymapFd = createMemoryFile(KEYMAP.length);
  writeSync(keymapFd, KEYMAP);
  sendRequest(keyboardId, KEYBOARD.keymap, 1, { fd: keymapFd }, KEYMAP.length);
  closeSync(keymapFd);
  // Without a GPU the compositor draws the pointer into its frames, so it is hidden over this client.
  const seatPointerId = sendRequest(seatId, SEAT_POINTER.get, [
    (enter) => sendRequest(seatPointerId, SEAT_POINTER.setCursor, enter.readUint(), 0, 0, 0),
  ]);
  await connection.waitForRoundTrip();

  function sendPointerEvent(opcode, ...args) {
    sendRequest(pointerId, opcode, getTimeMs(), ...args);
    sendRequest(pointerId, POINTER.frame);
    return connection.waitForRoundTrip();
  }

  return {
    closeClient: () => connection[Symbol.dispose](),
    listOutputs: () => listOutputs(connection),
    setButtonPressed: (isPressed) =>
      sendPointerEvent(POINTER.button, LEFT_BUTTON, Number(isPressed)),

    /** x and y are in the physical pixels of the output at index. */
    async movePointer(x, y, index = 0) {
      const outputs = await listOutputs(connection);
      const desktop = outputs.map(({ logicalBounds }) => logicalBounds).reduce(getBoundingRect);
      const { logicalBounds, size } = outputs[index];
      const values = [
        logicalBounds.x - desktop.x + (x * logicalBounds.width) / size.width,
        logicalBounds.y - desktop.y + (y * logicalBounds.height) / size.height,
        desktop.width,
        desktop.height,
      ];
      await sendPointerEvent(
        POINTER.moveTo,
        ...values.map((value) => Math.round(value * POINTER_RESOLUTION)),
      );
    },

    /** keys is one combination, such as `ctrl+c`. */
    async pressKeys(keys) {
      const names = keys.split('+');
      const mask = names.reduce((sum, name) => sum + (MODIFIER_MASKS[name] ?? 0), 0);
      sendRequest(keyboardId, KEYBOARD.modifiers, mask, 0, 0, 0);
      for (const state of [1, 0])
        sendRequest(keyboardId, KEYBOARD.key, getTimeMs(), KEY_CODES[names.at(-1)], state);
      sendRequest(keyboardId, KEYBOARD.modifiers, 0, 0, 0, 0);
      await connection.waitForRoundTrip();
    },

    /** Covers an output with image, which has its physical size. Resolves with a function that replaces it. */
    async coverOutput(image, index = 0) {
      const { objectId, logicalBounds } = (await listOutputs(connection))[index];
      const surfaceId = sendRequest(connection.bindGlobal('wl_compositor'), SURFACE.create, {});
      const layerId = sendRequest(
        connection.bindGlobal('zwlr_layer_shell_v1'),
        LAYER.create,
        [(configure) => sendRequest(layerId, LAYER.ackConfigure, configure.readUint())],
        ...[surfaceId, objectId, LAYER.background, 'test'],
      );
      sendRequest(layerId, LAYER.setAnchor, LAYER.allEdges);
      const viewportId = sendRequest(
        connection.bindGlobal('wp_viewporter'),
        VIEWPORT.create,
        {},
        surfaceId,
      );
      sendRequest(viewportId, VIEWPORT.setDestination, logicalBounds.width, logicalBounds.height);
      sendRequest(surfaceId, SURFACE.commit);
      await connection.waitForRoundTrip();
      const buffers = new Map();
      function showImage(nextImage) {
        const { width, height, data } = nextImage;
        if (!buffers.has(nextImage)) {
          const buffer = createShmBuffer(connection, {
            width,
            height,
            stride: 4 * width,
            formatCode: XRGB_FORMAT,
          });
          writeSync(buffer.fd, swapRedAndBlue(data, 3, 4));
          buffers.set(nextImage, buffer);
        }
        sendRequest(surfaceId, SURFACE.attach, buffers.get(nextImage).id, 0, 0);
        sendRequest(surfaceId, SURFACE.damage, 0, 0, width, height);
        sendRequest(surfaceId, SURFACE.commit);
        return connection.waitForRoundTrip();
      }
      await showImage(image);
      // The pointer enters the surface only after its first frame.
      await sendPointerEvent(POINTER.move, 0, 0);
      await connection.waitForRoundTrip();
      return showImage;
    },
  };
}

/** Every pixel differs from its neighbours, so any resampling, shift or rotation shows. */
export function createNoise({ width, height }, seed = 0) {
  const data = hash('shake128', String(seed), {
    outputEncoding: 'buffer',
    outputLength: width * height * 3,
  });
  return { width, height, channels: 3, data };
}
