/** Converts or previews the jobs of one input. Each job settles alone. */
import { stat } from 'node:fs/promises';
import { settleInOrder } from '../platform/concurrency.ts';
import type { BatchJob, BatchResult } from '../shared/batch.ts';
import { isVideoFormat } from '../shared/formats.ts';
import { toSizeOptions } from '../shared/target-size.ts';
import { convertVideo } from '../upscaler/convert-file.ts';
import {
  convertInput,
  createOutputPolicy,
  hashSettings,
  type OutputRequest,
} from '../upscaler/convert-input.ts';
import type { FileOptions } from '../upscaler/options.ts';
import { getOutputState } from '../upscaler/output-policy.ts';
import type { Upscaler } from '../upscaler/upscaler.ts';

type JobResults = Promise<PromiseSettledResult<BatchResult>[]>;

/** The job's target replaces any size in options. */
const toJobOptions = (job: BatchJob, options: FileOptions): FileOptions => ({
  ...options,
  ...{ scale: undefined, width: undefined, height: undefined, fit: undefined },
  ...toSizeOptions(job.target),
  plannedJob: job,
});

export function convertJobs(
  upscaler: Upscaler,
  jobs: BatchJob[],
  options: FileOptions,
): JobResults {
  if (!isVideoFormat(jobs[0].format))
    return convertInput(upscaler, jobs[0], jobs as OutputRequest[], options);
  return settleInOrder(jobs, async (job, index) => {
    const { status, outputBytes } = await convertVideo(upscaler, job.inputPath, job.outputPath, {
      ...toJobOptions(job, options),
      onProgress: (progress, rate) => options.onProgress?.((index + progress) / jobs.length, rate),
    });
    return { status, outputBytes };
  });
}

export function previewJobs(
  { model }: Upscaler,
  jobs: BatchJob[],
  options: FileOptions,
): JobResults {
  return settleInOrder(jobs, async (job): Promise<BatchResult> => {
    const { format, outputPath } = job;
    const settingsHash = isVideoFormat(format)
      ? (await import('../upscaler/video/convert.ts')).hashVideoSettings(
          model,
          format,
          toJobOptions(job, options),
        )
      : hashSettings(model, { ...job, format }, options);
    const status = await getOutputState(outputPath, createOutputPolicy(job, settingsHash, options));
    return status === 'current'
      ? { status, outputBytes: (await stat(outputPath)).size }
      : { status };
  });
}
