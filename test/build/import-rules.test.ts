import { ESLint } from 'eslint';
import ts from 'typescript-eslint';
import { expect, test } from 'vitest';
import { getPackagePath } from '../../electron/platform/package-root.ts';

const eslint = new ESLint({
  cwd: getPackagePath(),
  overrideConfig: ts.configs.disableTypeChecked,
  ruleFilter: ({ ruleId }) => ruleId.startsWith('imports/'),
});

test.for([
  ['electron/engine/engine.ts', "import '../shared/raster.ts';", []],
  ['electron/engine/engine.ts', "import '../codecs/sharp.ts';", ['imports/layers']],
  ['electron/main/main.ts', "await import('../upscaler/upscaler.ts');", ['imports/layers']],
  ['electron/batch/run.ts', "import 'electron';", ['imports/layers']],
  ['electron/shared/view.ts', "import 'node:path';", ['imports/layers']],
  ['renderer/mount.ts', "import '../electron/platform/os.ts';", ['imports/layers']],
  ['electron/shared/geometry.ts', "import type { View } from './view.ts';", ['imports/no-cycle']],
])('in %s, `%s` breaks the rules %j', async ([filePath, code, expected]) => {
  const [{ messages }] = await eslint.lintText(code, { filePath });
  expect(messages.map(({ ruleId }) => ruleId)).toEqual(expected);
});
