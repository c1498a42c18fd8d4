/** Loads onnxruntime. No other module imports it, except for its types. */
import './telemetry.ts';
import { createRequire } from 'node:module';
import type * as Runtime from 'onnxruntime-node';

// The bundler would hoist an import above the telemetry switch, and an import is five times slower.
export const ort = createRequire(import.meta.url)('onnxruntime-node') as typeof Runtime;

// Errors are thrown as exceptions, so the log would only duplicate them.
ort.env.logLevel = 'fatal';
