/** A magnifier's state from the main process, and its pixels from the magnifier service. */
import type { Rect } from '../../electron/shared/geometry.ts';
import {
  MAGNIFIER_CONNECTION_ID,
  type MagnifierState,
} from '../../electron/shared/ipc/magnifier-service.ts';
import { callMain, subscribeToEvents } from '../shared/bridge.ts';
import { TileClient } from '../tiles/tile-client.svelte.ts';
import { subscribeToPorts } from '../tiles/tile-port.ts';

export class MagnifierConnection<Mode extends MagnifierState['mode']> {
  state: (MagnifierState & { mode: Mode }) | undefined = $state.raw();
  /** Increases whenever the magnifier gets another target. */
  portCount = $state(0);
  /** Only one layer is kept, because a live source's earlier tiles may show outdated content. */
  readonly tiles = new TileClient({ createImage: (pixels) => pixels, maxLayerCount: 1 });
  readonly #areaJson = $derived(
    (void this.tiles.revision, JSON.stringify(this.tiles.source?.area ?? null)),
  );
  /** As the service found it. For a window or a still, there is no other way to know it. */
  readonly area = $derived((JSON.parse(this.#areaJson) as Rect | null) ?? undefined);
  readonly isBlocked = $derived((void this.tiles.revision, this.tiles.isBlocked));

  constructor() {
    subscribeToEvents((event) => {
      if ('magnifierState' in event)
        this.state = event.magnifierState as MagnifierState & { mode: Mode };
    });
    subscribeToPorts(MAGNIFIER_CONNECTION_ID, (port) => {
      this.tiles.releaseSource();
      this.tiles.attachPort(port);
      this.portCount++;
    });
    void callMain('connectMagnifier');
  }
}
