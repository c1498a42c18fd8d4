/** The image service's calls for videos and for playback, whose code loads on first use. */
import type { PlaybackService } from '../shared/ipc/document-service.ts';
import type { DocumentReader } from './document-reader.ts';
import type { TilePort } from './main-connection.ts';
import type { UpscalerHolder } from './upscaler-holder.ts';

export function createPlaybackCalls(
  documents: DocumentReader,
  upscalers: UpscalerHolder,
  takePort: () => TilePort,
): PlaybackService {
  return {
    isVideoFile: async (path) => (await import('../batch/inspect-video.ts')).isVideoFile({ path }),
    async serveFrames(document, showsConfidence) {
      using port = takePort();
      const { serveFrames } = await import('./playback.ts');
      await upscalers.runWithUpscaler((starting) =>
        serveFrames(port, documents, document, starting, showsConfidence),
      );
    },
  };
}
