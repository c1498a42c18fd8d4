/** The electron-builder configuration. docs/install.md shows the installed layout. */
import { execFileSync } from 'node:child_process';
import { cpSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Configuration, FileSet, WindowsConfiguration } from 'electron-builder';
import { APP_ID } from '../electron/platform/app-runtime.ts';
import { getPackagePath } from '../electron/platform/package-root.ts';
import { INPUT_EXTENSIONS } from '../electron/shared/formats.ts';
import manifest from '../package.json' with { type: 'json' };
import { createNotices } from './notices.ts';

const { platform, arch, execPath } = process;
const ONNXRUNTIME_BINARY_DIRECTORY = 'node_modules/onnxruntime-node/bin/napi-v6';
/** Node cannot read an asar archive, so the CLI runs from this directory. */
const UNPACKED_DIRECTORY = 'app.asar.unpacked';
/** The type declarations, which only the npm package needs. */
const TYPES_DIRECTORY = 'dist/types';

/** onnxruntime links to these libraries, which Windows does not include. */
export const VISUAL_CPP_LIBRARIES = [
  'msvcp140.dll',
  'msvcp140_1.dll',
  'msvcp140_atomic_wait.dll',
  'vcruntime140.dll',
  'vcruntime140_1.dll',
];

/** Files of the dependencies that never run in Crispen, relative to node_modules. */
const UNUSED_DEPENDENCY_GLOBS = [
  '**/*.{map,d.mts,d.cts}',
  '@imagemagick/magick-wasm/dist/{x64/**,index.umd.cjs}',
  '@img/*linuxmusl*/**',
  'sharp/{install,src}/**',
  '@koromix/*/musl_*/**',
  'koffi/{doc,lib,vendor}/**',
  'koffi/src/**/*.{cc,hh,inc,S,asm,def}',
  'x11/{autogen,browser,docs,scripts,website,lib/xserver}/**',
  'x11/*.md',
  // Node loads no build that is LSTM-only or embeds its WebAssembly, and prefers relaxed SIMD.
  'tesseract.js-core/{*-lstm*,*.wasm.js,tesseract-core-simd.*}',
  'tesseract.js/{dist,docs,examples}/**',
  '@tesseract.js-data/eng/4.0.0/**',
  // tesseract.js needs these only in a browser, without a global fetch, or to install.
  '{zlibjs,idb-keyval,node-fetch,whatwg-url,tr46,webidl-conversions,opencollective-postinstall}/**',
  // Only Linux needs X11, sharp's WebAssembly build (see electron/services/image-process.ts),
  // and the packages of the CUDA download.
  ...(platform === 'linux' ? [] : ['{x11,@img/sharp-wasm32,@emnapi,adm-zip,global-agent}/**']),
];

/** Adds what electron-builder's file sets can't express to an app's resources directory. */
function completeResources(directory: string): void {
  const unpackedDirectory = join(directory, UNPACKED_DIRECTORY);
  // The CLI gets a copy, so that the app's code stays in the integrity-checked archive.
  for (const name of ['package.json', 'dist']) {
    cpSync(getPackagePath(name), join(unpackedDirectory, name), {
      recursive: true,
      filter: (path) => path !== getPackagePath(TYPES_DIRECTORY),
    });
  }
  writeFileSync(join(directory, 'THIRD-PARTY-NOTICES.md'), createNotices(unpackedDirectory));
  // electron-builder keeps Electron's sample app if it is given an electronDist.
  rmSync(join(directory, 'default_app.asar'), { force: true });
  // The symbol table is a fifth of the executable. Addons link to the dynamic symbols, which stay.
  if (platform === 'linux') execFileSync('strip', [join(directory, 'node', basename(execPath))]);
}

/** Returns the Node executable that runs this build, and Node's licence. */
function getNodeFileSets(): FileSet[] {
  if ('node_shared' in process.config.variables && process.config.variables.node_shared) {
    throw new Error(
      `expected a statically linked Node, such as nodejs.org's, but ${execPath} links to libnode`,
    );
  }
  return [
    { from: execPath, to: `node/${basename(execPath)}` },
    { from: 'build/node/LICENSE', to: 'node/LICENSE' },
  ];
}

const getLauncherFileSet = (name: string): FileSet => ({
  from: `build/command/${name}`,
  to: `bin/${name}`,
});

/** Targets only the host platform, because npm installs only the host's native packages. */
export function createConfiguration(electronDist: string): Configuration {
  return {
    appId: APP_ID,
    directories: { output: 'out/packages', buildResources: 'build' },
    electronDist,
    // Every addon comes prebuilt.
    npmRebuild: false,
    publish: null,
    electronLanguages: ['en-US', 'en'],
    files: [
      ...manifest.files,
      `!${TYPES_DIRECTORY}/**`,
      `!${ONNXRUNTIME_BINARY_DIRECTORY}/!(${platform})/**`,
      `!${ONNXRUNTIME_BINARY_DIRECTORY}/*/!(${arch})/**`,
      // A copy of libonnxruntime.1.dylib.
      `!${ONNXRUNTIME_BINARY_DIRECTORY}/**/libonnxruntime.1.*.dylib`,
      ...UNUSED_DEPENDENCY_GLOBS.map((glob) => `!node_modules/${glob}`),
    ],
    asarUnpack: ['node_modules/**', 'models/**'],
    extraResources: [
      ...getNodeFileSets(),
      { from: '.', to: 'manual', filter: ['README.md', 'CHANGELOG.md', 'LICENSE', 'docs/**'] },
    ],
    afterPack: ({ packager, appOutDir }) => completeResources(packager.getResourcesDir(appOutDir)),
    electronFuses: {
      runAsNode: false,
      enableNodeOptionsEnvironmentVariable: false,
      enableNodeCliInspectArguments: false,
      grantFileProtocolExtraPrivileges: false,
      onlyLoadAppFromAsar: true,
      enableEmbeddedAsarIntegrityValidation: true,
      resetAdHocDarwinSignature: true,
    },

    linux: {
      target: ['AppImage', 'deb'],
      // The name `crispen` belongs to the CLI.
      executableName: 'crispen-app',
      syncDesktopName: true,
      icon: 'build/icon.svg',
      category: 'Graphics',
      synopsis: 'Upscaler for screenshots, slides and terminals',
      maintainer: manifest.author,
      mimeTypes: [
        'png',
        'apng',
        'jpeg',
        'webp',
        'avif',
        'tiff',
        'gif',
        'bmp',
        'vnd.microsoft.icon',
      ].map((subtype) => `image/${subtype}`),
      extraResources: [getLauncherFileSet('crispen')],
    },
    deb: {
      depends: [
        'libgtk-3-0',
        'libnss3',
        // The bundled Node links to it.
        'libatomic1',
        'libgbm1',
        'libasound2t64 | libasound2',
        'libxcb1',
        'libdbus-1-3',
        'libwayland-client0',
        'libnotify4',
        'xdg-utils',
      ],
      // Some Wayland compositors share the screen only through these.
      recommends: ['xdg-desktop-portal', 'libpipewire-0.3-0t64 | libpipewire-0.3-0'],
      packageCategory: 'graphics',
      // fpm's default is xz's level 3.
      fpm: ['--deb-compression-level=9', 'build/command/deb=/usr/bin/crispen'],
    },
    // electron-builder requires a homepage for a deb.
    extraMetadata: { homepage: 'file:///opt/Crispen/resources/manual/README.md' },

    mac: {
      target: 'dmg',
      icon: 'build/icon.png',
      category: 'public.app-category.graphics-design',
      minimumSystemVersion: '14.0',
      // Apple silicon requires a signature, so without a certificate the signature is ad hoc.
      identity: process.env.CSC_LINK || process.env.CSC_NAME ? undefined : '-',
      extendInfo: {
        NSScreenCaptureUsageDescription:
          'Crispen reads the screen to capture and magnify it. Nothing leaves this Mac.',
      },
      fileAssociations: {
        ext: INPUT_EXTENSIONS.map((extension) => extension.slice(1)),
        name: 'Image',
        role: 'Viewer',
        rank: 'Alternate',
      },
      extraResources: [getLauncherFileSet('crispen')],
    },

    win: {
      target: 'nsis',
      azureSignOptions: JSON.parse(
        process.env.AZURE_SIGN_OPTIONS ?? 'null',
      ) as WindowsConfiguration['azureSignOptions'],
      icon: 'build/icon.png',
      extraResources: [
        getLauncherFileSet('crispen.cmd'),
        ...VISUAL_CPP_LIBRARIES.map((name) => ({
          from: join(process.env.SystemRoot ?? '', 'System32', name),
          to: `${UNPACKED_DIRECTORY}/${ONNXRUNTIME_BINARY_DIRECTORY}/win32/${arch}/${name}`,
        })),
      ],
    },
    nsis: {
      // electron-builder's fileAssociations would make Crispen the default program for every image.
      include: 'build/installer.nsh',
      // GitHub would replace the default name's spaces, and the name in SHA256SUMS wouldn't match.
      artifactName: '${productName}-${version}-setup.${ext}',
    },
  };
}
