/** Decides, before any work, which files are read, which are rejected, and the path of each output. */
import { basename, extname } from 'node:path';
import { getFileId } from '../platform/file-id.ts';
import type { BatchEntry, BatchInput, BatchJob, PlanOptions } from '../shared/batch.ts';
import { describeInputConflict, readIntactStamp } from '../upscaler/output-policy.ts';
import { normalizePathCase } from './names.ts';
import { findOwnOutputs, OWN_OUTPUT_REASON } from './own-outputs.ts';
import { planSource, toBatchInput } from './plan-source.ts';
import { getHidpiReason } from './selection.ts';
import { findSources, type SearchOptions, type Source } from './sources.ts';

const pickInput = ({ inputPath, name, version }: BatchInput): BatchInput => ({
  inputPath,
  name,
  version,
});

/**
 * Returns the job that keeps the output path that jobs share. An existing output belongs to the
 * input that it was made from, and a new one to the input that has the output's format.
 */
async function chooseOwner(jobs: BatchJob[]): Promise<BatchJob | undefined> {
  const keepsFormat = (job: BatchJob): boolean => extname(job.name) === extname(job.outputPath);
  const stamp = await readIntactStamp(jobs[0].outputPath);
  const sourceJobs = jobs.filter(({ contentHash }) => contentHash === stamp?.contentHash);
  const alternativeIds = await Promise.all(jobs.map((job) => getFileId(job.alternativeOutputPath)));
  const jobsWithoutOutput = jobs.filter((_, index) => !alternativeIds[index]);
  // If that input has changed, it is the only one without an output under the alternative name.
  const changedJobs = stamp && jobsWithoutOutput.length === 1 ? jobsWithoutOutput : [];
  const candidates = sourceJobs.length > 0 ? sourceJobs : changedJobs;
  return candidates.find(keepsFormat) ?? candidates[0] ?? jobs.find(keepsFormat);
}

/** Gives `a.jpg` its alternative output if `a.png` has the same one. Returns the owners. */
async function resolveOutputConflicts(jobs: BatchJob[]): Promise<BatchJob[]> {
  const owners: BatchJob[] = [];
  const jobsByOutputPath = Map.groupBy(jobs, ({ outputPath }) => normalizePathCase(outputPath));
  for (const group of jobsByOutputPath.values()) {
    if (group.length < 2) continue;
    const owner = await chooseOwner(group);
    if (owner) owners.push(owner);
    // An input with the owner's name, from another directory, has no unique output name and fails.
    const renamedJobs = group.filter(
      (job) => job.alternativeOutputPath !== owner?.alternativeOutputPath,
    );
    for (const job of renamedJobs) job.outputPath = job.alternativeOutputPath;
  }
  return owners;
}

/** Plans every source, but leaves out Crispen's own outputs. */
async function planSources(sources: Source[], options: PlanOptions): Promise<BatchEntry[]> {
  const entriesBySource = await Promise.all(sources.map((source) => planSource(source, options)));
  const plannedOutputs = new Set(
    entriesBySource
      .flat()
      .flatMap((entry) =>
        'outputPath' in entry
          ? [entry.outputPath, entry.alternativeOutputPath]
              .map(normalizePathCase)
              .filter((path) => path !== normalizePathCase(entry.inputPath))
          : [],
      ),
  );
  const ownOutputs = findOwnOutputs(
    sources.filter((source) => 'contentHash' in source),
    options.destination,
    (path) => plannedOutputs.has(normalizePathCase(path)),
  );
  return sources.flatMap((source, index) => {
    if (!ownOutputs.has(source)) return entriesBySource[index];
    // The run reports such a file as the output of its input.
    if (plannedOutputs.has(normalizePathCase(source.path))) return [];
    return { ...toBatchInput(source), skipReason: OWN_OUTPUT_REASON, skipKind: 'ownOutput' };
  });
}

export async function planBatch(
  inputPaths: string[],
  options: PlanOptions,
  searchOptions: SearchOptions = {},
): Promise<BatchEntry[]> {
  const { destination, exclude, ffmpegPath } = options;
  const isDirectory = typeof destination === 'object' && 'directory' in destination;
  const sources = await findSources(
    inputPaths,
    {
      exclude,
      ffmpegPath,
      videos: options.video ? 'all' : 'listed',
      outputDirectory: isDirectory ? destination.directory : undefined,
    },
    searchOptions,
  );
  const entries = await planSources(sources, options);
  const jobs = entries.filter((entry) => 'outputPath' in entry);
  const owners = await resolveOutputConflicts(jobs);
  // A later key replaces an earlier one, so owners win, and otherwise the first job does.
  const ownersByPath = new Map(
    [...jobs.toReversed(), ...owners].map((job) => [normalizePathCase(job.outputPath), job]),
  );
  // An image that is skipped for its width or density is still an original.
  const inputPathSet = new Set(
    entries.flatMap((entry) =>
      'skipReason' in entry && entry.skipKind !== 'filtered' ? [] : entry.inputPath,
    ),
  );
  const inputIds = new Set(await Promise.all(inputPathSet.values().map(getFileId)));
  return Promise.all(
    entries.map(async (entry): Promise<BatchEntry> => {
      if (!('outputPath' in entry)) return entry;
      const { outputPath } = entry;
      const owner = ownersByPath.get(normalizePathCase(outputPath))!;
      if (owner !== entry) {
        const errorMessage = `${outputPath} is already the output for ${owner.inputPath}`;
        return { ...pickInput(entry), errorMessage };
      }
      const outputId = await getFileId(outputPath);
      if (!outputId || !inputIds.has(outputId)) return entry;
      if (!options.skipHidpi || !getHidpiReason(outputPath))
        return { ...pickInput(entry), errorMessage: describeInputConflict(outputPath) };
      const skipReason = `it has a high-density version already (${basename(outputPath)})`;
      return { ...pickInput(entry), skipReason, skipKind: 'filtered' };
    }),
  );
}
