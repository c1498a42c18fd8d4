import { expect, test, vi } from 'vitest';
import { execFileSync } from 'node:child_process';
import { assertSystemPackages } from '../../build/system-packages.ts';

// Simulates an empty ldconfig cache.
vi.mock('node:child_process', () => ({ execFileSync: vi.fn(() => '') }));

test.runIf(process.platform === 'linux')(
  'assertSystemPackages lists missing packages and does not install them',
  () => {
    expect(() => assertSystemPackages({ forTests: false })).toThrow(
      /Run: sudo apt-get install .*libgtk-3-0/,
    );
    expect(execFileSync.mock.calls.map(([program]) => program)).toEqual(['/sbin/ldconfig']);
  },
);
