import { defineConfig } from 'vitest/config';

export default defineConfig(({ mode }) => ({
  test: {
    include: [mode === 'release' ? 'test/release/*.test.ts' : 'test/*/*.test.ts'],
    exclude: [
      ...(mode === 'release' ? [] : ['test/release/**']),
      // test/support/prepare.ts says so when these are left out.
      ...(process.platform === 'linux' ? [] : ['test/desktop/**', 'test/release/{desktop-,wine}*']),
    ],
    tags: [{ name: 'slow', description: 'Run by `npm run test:slow`, and not by `npm test`.' }],
    globalSetup: 'test/support/prepare.ts',
    // Vitest's own choice on two cores is one, though a desktop test mostly waits.
    maxWorkers: 2,
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 30_000 } },
  },
}));
