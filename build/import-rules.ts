/**
 * ESLint rules for the import direction. They count type-only and dynamic imports too, which the
 * cycle rules of the import plugins skip.
 */
import { readFileSync } from 'node:fs';
import { dirname, relative, resolve, sep } from 'node:path';
import type { Rule } from 'eslint';
import ts from 'typescript';

export interface LayerConfig {
  rows: string[][];
  allowedLayers: Partial<Record<string, string[]>>;
  packages: [pattern: RegExp, layers: string[]][];
  layersWithoutNode: string[];
}

/** Returns a problem with one import of path, if it has one. target is set for a relative import. */
type CheckImport = (
  path: string,
  specifier: string,
  target: string | undefined,
  root: string,
) => string | undefined;

const resolveImport = (path: string, specifier: string): string | undefined =>
  specifier.startsWith('.') ? resolve(dirname(path), specifier) : undefined;

function createRule(checkImport: CheckImport): Rule.RuleModule {
  return {
    create: (context) => ({
      Program() {
        const { filename, sourceCode, cwd } = context;
        for (const { fileName: specifier, pos } of ts.preProcessFile(sourceCode.text)
          .importedFiles) {
          const message = checkImport(filename, specifier, resolveImport(filename, specifier), cwd);
          if (message) context.report({ loc: sourceCode.getLocFromIndex(pos), message });
        }
      },
    }),
  };
}

function getLayer(path: string, root: string): string {
  const [first, second] = relative(root, path).split(sep);
  return first === 'electron' ? second : first;
}

function createLayerCheck({
  rows,
  allowedLayers,
  packages,
  layersWithoutNode,
}: LayerConfig): CheckImport {
  return (path, specifier, target, root) => {
    const layer = getLayer(path, root);
    const rowIndex = rows.findIndex((row) => row.includes(layer));
    if (rowIndex < 0) return `layer ${layer} is missing from LAYERS in eslint.config.js`;
    const layers = [
      layer,
      'package.json',
      ...(allowedLayers[layer] ?? rows.slice(0, rowIndex).flat()),
    ];
    const isAllowed = target
      ? layers.includes(getLayer(target, root))
      : packages.every(
          ([pattern, loaders]) => !pattern.test(specifier) || loaders.includes(layer),
        ) && !(specifier.startsWith('node:') && layersWithoutNode.includes(layer));
    return isAllowed ? undefined : `layer ${layer} may not import ${specifier}`;
  };
}

function createCycleCheck(): CheckImport {
  const targetsByPath = new Map<string, string[]>();
  const listTargets = (path: string): string[] =>
    targetsByPath.getOrInsertComputed(path, () =>
      /\.(ts|svelte)$/.test(path)
        ? ts
            .preProcessFile(readFileSync(path, 'utf8'))
            .importedFiles.flatMap(({ fileName }) => resolveImport(path, fileName) ?? [])
        : [],
    );
  return (path, _specifier, target, root) => {
    // A Map's iterator also visits the entries that are added during the loop.
    const chains = new Map(target ? [[target, [target]]] : []);
    for (const [current, chain] of chains) {
      if (current === path)
        return `import cycle: ${[path, ...chain].map((file) => relative(root, file)).join(' → ')}`;
      for (const next of listTargets(current))
        if (!chains.has(next)) chains.set(next, [...chain, next]);
    }
    return undefined;
  };
}

export function createImportRules(config: LayerConfig): Record<string, Rule.RuleModule> {
  return {
    layers: createRule(createLayerCheck(config)),
    'no-cycle': createRule(createCycleCheck()),
  };
}
