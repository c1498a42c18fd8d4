import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defineConfig } from 'vite';
import { getPackagePath } from './electron/platform/package-root.ts';
import manifest from './package.json' with { type: 'json' };

/** Lists the licences of what is bundled. */
const license = { fileName: 'licenses.md' };

/** The renderer's files are served from one flat directory. */
const renderer = {
  build: {
    outDir: '../dist/renderer',
    assetsDir: '',
    emptyOutDir: true,
    modulePreload: false,
    license,
  },
};

const node = {
  consumer: 'server' as const,
  // Finding and loading many small files would take longer than upscaling a dialog. So the only
  // `dependencies` are packages that read files of their own, and all others are bundled.
  resolve: { noExternal: true as const, external: Object.keys(manifest.dependencies) },
  build: {
    outDir: '../dist',
    emptyOutDir: true,
    // The Node inside Electron, which is older than the one that runs the command.
    target: 'node24',
    license,
    rolldownOptions: {
      external: ['electron'],
      input: {
        index: getPackagePath('electron/index.ts'),
        crispen: getPackagePath('electron/cli/crispen.ts'),
        worker: getPackagePath('electron/engine/worker.ts'),
        'probe-process': getPackagePath('electron/engine/devices/probe-process.ts'),
        'encode-process': getPackagePath('electron/codecs/encode-process.ts'),
        'clipboard-worker': getPackagePath('electron/capture/wayland/clipboard-worker.ts'),
        main: getPackagePath('electron/main/main.ts'),
        'magnifier-process': getPackagePath('electron/services/magnifier-process.ts'),
        'image-process': getPackagePath('electron/services/image-process.ts'),
      },
    },
  },
};

/** A sandboxed preload script must be one CommonJS file. */
const preload = {
  consumer: 'server' as const,
  build: {
    outDir: '../dist/preload',
    emptyOutDir: true,
    rolldownOptions: {
      external: ['electron'],
      input: getPackagePath('electron/preload/preload.ts'),
      output: { format: 'cjs' as const, entryFileNames: '[name].cjs' },
    },
  },
};

export default defineConfig({
  root: 'renderer',
  plugins: [svelte({ configFile: false })],
  environments: { ssr: node, client: renderer, preload },
  builder: {
    // The first empties dist, which holds the others.
    async buildApp(builder) {
      for (const name of ['ssr', 'client', 'preload'])
        await builder.build(builder.environments[name]);
    },
  },
});
