/** The image service's utility process. Neither its work nor its crash stops the app. */
import { registerHooks } from 'node:module';
import { createImageService } from './image-service.ts';
import { connectToMain } from './main-connection.ts';

// On Linux, Electron's GLib and the one inside native sharp crash each other.
if (process.platform === 'linux') {
  registerHooks({
    resolve: (specifier, context, resolveNext) =>
      resolveNext(
        specifier.replace(/^@img\/sharp-linux[^/]*\/sharp\.node$/, '@img/sharp-wasm32/sharp.node'),
        context,
      ),
  });
}

connectToMain(createImageService);
