/**
 * Importing this turns off onnxruntime's telemetry, which is on by default. The main thread must
 * do so before any worker loads the runtime: a worker's `process.env` is a copy that native code
 * never sees.
 */
process.env.ORT_DISABLE_TELEMETRY = '1';
