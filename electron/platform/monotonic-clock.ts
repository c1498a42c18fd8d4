/** Unlike performance.now(), this has the same origin in every process. */
export const getMonotonicMs = (): number => Number(process.hrtime.bigint()) / 1e6;
