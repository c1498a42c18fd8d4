import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import svelte from 'eslint-plugin-svelte';
import ts from 'typescript-eslint';
import { createImportRules } from './build/import-rules.ts';

/**
 * A layer imports only from earlier rows. allowedLayers narrows that for some layers, and packages
 * lists the layers that may load a package. docs/architecture.md gives the reasons.
 */
const LAYERS = {
  rows: [
    ['shared'],
    ['platform'],
    ['engine', 'codecs', 'capture', 'ffmpeg'],
    ['upscaler', 'tiles', 'ocr', 'history'],
    ['batch', 'magnifier'],
    ['index.ts', 'cli', 'services', 'main', 'preload', 'renderer', 'build', 'models'],
  ],
  allowedLayers: {
    main: ['shared', 'platform', 'capture'],
    preload: ['shared'],
    renderer: ['shared', 'build'],
  },
  packages: [
    [/^electron($|\/)/, ['main', 'services', 'preload']],
    [/^onnxruntime/, ['engine']],
    [/^sharp$/, ['codecs', 'models']],
  ],
  layersWithoutNode: ['shared', 'renderer'],
};

export default defineConfig(
  globalIgnores(['dist', 'out', '.venv', 'corpus', 'runs']),
  js.configs.recommended,
  ts.configs.recommended,
  svelte.configs.recommended,
  {
    files: ['**/*.svelte', '**/*.svelte.ts'],
    languageOptions: { parserOptions: { parser: ts.parser } },
    // svelte-check knows the browser's globals.
    rules: { 'no-undef': 'off' },
  },
  {
    files: ['electron/**/*.ts', 'models/**/*.ts', 'build/**/*.ts'],
    extends: [ts.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
  },
  // Vitest reads a fixture's dependencies from its destructured argument, even if it has none.
  {
    files: ['test/**'],
    rules: { 'no-empty-pattern': ['error', { allowObjectPatternsAsParameters: true }] },
  },
  {
    files: ['electron/**', 'renderer/**/*.{ts,svelte}', 'build/*.ts', 'models/corpus/*.ts'],
    plugins: { imports: { rules: createImportRules(LAYERS) } },
    rules: { 'imports/layers': 'error', 'imports/no-cycle': 'error' },
  },
  {
    files: ['electron/**'],
    rules: {
      'no-restricted-properties': [
        'error',
        { property: 'toBuffer', message: 'Use toBytes in codecs/pixels.ts' },
      ],
    },
  },
  {
    files: ['electron/shared/**'],
    rules: { 'no-restricted-globals': ['error', 'process', 'Buffer'] },
  },
);
