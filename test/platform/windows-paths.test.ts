import { expect, test } from 'vitest';
import { describeWindowsNameError } from '../../electron/platform/windows-paths.ts';

test('Windows names are checked for devices, characters and endings', () => {
  const invalidNames = [
    'nul',
    'CON.png',
    'aux .tar.png',
    'lpt1.png',
    'COM².png',
    'a:b.png',
    'a?.png',
    'a.',
    'a ',
  ];
  expect(invalidNames.filter((name) => !describeWindowsNameError(name))).toEqual([]);
  const validNames = ['console.png', 'con@2x.png', 'com10.png', 'a.nul', '.a.png', '画面 1.png'];
  expect(validNames.filter(describeWindowsNameError)).toEqual([]);
});
