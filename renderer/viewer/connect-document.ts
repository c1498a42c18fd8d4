import { callMain } from '../shared/bridge.ts';
import type { TileClient } from '../tiles/tile-client.svelte.ts';
import { subscribeToPorts } from '../tiles/tile-port.ts';
import type { Player } from './player.svelte.ts';

let lastConnectionId = 0;

/** Supplies client with a document's tiles. Returns a function that disconnects. */
export function connectDocument(
  client: TileClient<ImageBitmap>,
  documentId: number,
  showsConfidence: boolean,
  onError: () => void,
  player?: Player,
): () => void {
  const connectionId = ++lastConnectionId;
  let isConnected = true;
  // A port may still be in transit when the viewer disconnects. Closing it ends the call.
  const unsubscribe = subscribeToPorts(connectionId, (port) => {
    if (!isConnected) return port.close();
    client.attachPort(port);
    player?.attachPort(port);
  });
  callMain('connectViewer', connectionId, documentId, showsConfidence)
    .catch(() => {
      if (!isConnected) return;
      onError();
      player?.handleError();
    })
    .finally(unsubscribe);
  return () => {
    isConnected = false;
    client.detachPort();
  };
}
