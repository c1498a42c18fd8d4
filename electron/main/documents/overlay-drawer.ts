import type { WebContents } from 'electron';
import { OVERLAY_FUNCTION_NAME } from '../../shared/figure.ts';
import type { DrawOverlayTile } from '../../shared/ipc/document-service.ts';

/** Has renderer draw an export's annotations, since only Chromium lays out text in every script. It may be hidden. */
export function createOverlayDrawer(renderer: WebContents): DrawOverlayTile {
  return async (...args) => {
    const { promise: crashing, reject } = Promise.withResolvers<never>();
    const handleCrash = (): void =>
      reject(new Error('the window crashed while it drew the annotations: try again'));
    renderer.once('render-process-gone', handleCrash);
    // JSON is a JavaScript literal, so an annotation's text can't become code.
    const script = `${OVERLAY_FUNCTION_NAME}(...${JSON.stringify(args)})`;
    try {
      return await Promise.race([
        crashing,
        renderer.executeJavaScript(script) as ReturnType<DrawOverlayTile>,
      ]);
    } finally {
      renderer.off('render-process-gone', handleCrash);
    }
  };
}
