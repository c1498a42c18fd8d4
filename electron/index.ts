/** The library's entry point. docs/library.md documents it. */
/// <reference lib="esnext.disposable" preserve="true" />
export type { BatchRecord, OutputRecord } from './batch/records.ts';
export { upscaleBatch, type BatchOptions } from './batch/upscale-batch.ts';
export type { Device, DeviceChoice } from './shared/devices.ts';
export { CodedError, type ErrorCode } from './shared/errors.ts';
export type { Format, FormatChoice, OutputFormat } from './shared/formats.ts';
export type { Raster } from './shared/raster.ts';
export type { VideoRate } from './shared/video.ts';
export type {
  BytesOptions,
  FileOptions,
  FileResult,
  RasterOptions,
  UpscalerOptions,
} from './upscaler/options.ts';
export { createUpscaler, type Upscaler } from './upscaler/upscaler.ts';
