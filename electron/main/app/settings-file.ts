import { existsSync, readFileSync, realpathSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import * as z from 'zod/mini';
import { settingsSchema, type Settings } from '../../shared/ipc/settings-schema.ts';
import { DEFAULT_SETTINGS } from './default-settings.ts';

export type JsonObject = Record<string, unknown>;

const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Returns the keys of stored, at any depth, that known lacks, or undefined if there are none. */
function findUnknownFields(stored: JsonObject, known: JsonObject): JsonObject | undefined {
  const entries = Object.entries(stored).flatMap(([key, value]) => {
    if (!Object.hasOwn(known, key)) return [[key, value] as const];
    const nested = isObject(value) && isObject(known[key]) && findUnknownFields(value, known[key]);
    return nested ? [[key, nested] as const] : [];
  });
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

/** Where both have a value that is not an object, that of known wins. */
function mergeFields(known: unknown, unknown: unknown): unknown {
  if (!isObject(known) || !isObject(unknown)) return known ?? unknown;
  const [knownFields, unknownFields] = [known, unknown].map(
    (object) => new Map(Object.entries(object)),
  );
  const keys = [...knownFields.keys(), ...unknownFields.keys()];
  return Object.fromEntries(
    keys.map((key) => [key, mergeFields(knownFields.get(key), unknownFields.get(key))]),
  );
}

function readStoredFields(path: string): JsonObject | undefined {
  try {
    const json: unknown = JSON.parse(new TextDecoder().decode(readFileSync(path)));
    return z.record(z.string(), z.unknown()).parse(json);
  } catch {
    return undefined;
  }
}

const normalizeKeys = (keys: unknown): string =>
  String(keys).toLowerCase().split('+').sort().join('+');

/** An action that the file doesn't have gets its default keys, unless the file uses those already. */
function addDefaultShortcuts(stored: unknown): unknown {
  if (!isObject(stored)) return stored;
  const usedKeys = new Set(Object.values(stored).map(normalizeKeys));
  const defaults = Object.entries(DEFAULT_SETTINGS.shortcuts).map(
    ([action, keys]) => [action, usedKeys.has(normalizeKeys(keys)) ? '' : keys] as const,
  );
  return { ...Object.fromEntries(defaults), ...stored };
}

/**
 * Takes every field that is valid, and separately returns those that this release doesn't know. If a
 * known field is invalid, the file is moved to backupPath, which even a full disk allows.
 */
export function readSettings(path: string): {
  settings: Settings;
  unknownFields?: JsonObject;
  backupPath?: string;
} {
  if (!existsSync(path)) return { settings: DEFAULT_SETTINGS };
  const stored = readStoredFields(path);
  const schemas = new Map<string, z.ZodMiniType>(Object.entries(settingsSchema.shape));
  const fields = Object.entries(stored ?? {});
  const invalidNames = new Set<string>();
  const validFields = fields.flatMap(([name, value]) => {
    const parsed = schemas
      .get(name)
      ?.safeParse(name === 'shortcuts' ? addDefaultShortcuts(value) : value);
    if (parsed?.error) invalidNames.add(name);
    return parsed?.success ? [[name, parsed.data] as const] : [];
  });
  const settings = { ...DEFAULT_SETTINGS, ...Object.fromEntries(validFields) };
  const usableFields = Object.fromEntries(fields.filter(([name]) => !invalidNames.has(name)));
  const unknownFields = findUnknownFields(usableFields, settings);
  if (stored && invalidNames.size === 0) return { settings, unknownFields };
  const backupPath = `${path}.${Date.now()}.bak`;
  renameSync(path, backupPath);
  return { settings, unknownFields, backupPath };
}

/** Synchronous, so that quitting can't lose a change. If it fails, the old file is unchanged. */
export function writeSettings(path: string, settings: Settings, unknownFields?: JsonObject): void {
  const targetPath = existsSync(path) ? realpathSync(path) : path;
  const temporaryPath = `${targetPath}.partial`;
  try {
    writeFileSync(
      temporaryPath,
      `${JSON.stringify(mergeFields(settings, unknownFields), null, 2)}\n`,
      {
        flush: true,
      },
    );
    renameSync(temporaryPath, targetPath);
  } finally {
    rmSync(temporaryPath, { force: true });
  }
}
