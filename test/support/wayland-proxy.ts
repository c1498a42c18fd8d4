/**
 * Connects xdg-desktop-portal-wlr 0.7 to a compositor that has no GPU. That version starts no stream
 * unless a frame is also offered as a GPU buffer, though it then uses shared memory. This adds the offer.
 */
import { once } from 'node:events';
import { closeSync } from 'node:fs';
import { createServer } from 'node:net';
import { koffi } from '../../electron/capture/wayland/libc.ts';
import {
  connectSocket,
  encodeWords,
  UnixSocket,
} from '../../electron/capture/wayland/unix-socket.ts';

/** The second word of a screencopy frame's events: the message's size and the opcode. */
const [BUFFER_HEADER, DMABUF_HEADER, BUFFER_DONE_HEADER] = [
  (24 << 16) | 0,
  (20 << 16) | 5,
  (8 << 16) | 6,
];
const XRGB_FOURCC = 0x34325258;
const F_DUPFD_CLOEXEC = 1030;

/** The compositor sends a frame's buffer and buffer_done events together. */
function addGpuOffer(bytes) {
  for (let offset = 0; offset + 32 <= bytes.length; offset += 4) {
    const [id, header, , width, height, , nextId, nextHeader] = Array.from(
      { length: 8 },
      (_, index) => bytes.readUInt32LE(offset + 4 * index),
    );
    if (header !== BUFFER_HEADER || nextId !== id || nextHeader !== BUFFER_DONE_HEADER) continue;
    const offer = encodeWords(id, DMABUF_HEADER, XRGB_FOURCC, width, height);
    return Buffer.concat([bytes.subarray(0, offset + 24), offer, bytes.subarray(offset + 24)]);
  }
  return bytes;
}

export async function startPortalProxy(proxyPath, compositorPath) {
  const fcntl = koffi.load('libc.so.6').func('int fcntl(int, int, int)');
  const server = createServer({ pauseOnConnect: true }, (accepted) => {
    const portal = new UnixSocket(fcntl(accepted._handle.fd, F_DUPFD_CLOEXEC, 0));
    accepted.destroy();
    const compositor = connectSocket(compositorPath);
    const pendingFds = [];
    portal
      .on('fds', (fds) => pendingFds.push(...fds))
      .on('data', (bytes) => {
        compositor.writeWithFds(bytes, pendingFds);
        for (const fd of pendingFds.splice(0)) closeSync(fd);
      })
      .on('error', () => compositor.destroy());
    compositor
      .on('data', (bytes) => portal.writeWithFds(addGpuOffer(bytes)))
      .on('error', () => portal.destroy());
  });
  await once(server.listen(proxyPath), 'listening');
  return server;
}
