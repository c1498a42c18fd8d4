/** The types that the parts of the image service's interface share. */
import type { DeviceChoice } from '../devices.ts';
import type { TargetSize } from '../target-size.ts';

export interface ModelChoice {
  model: string;
  device: DeviceChoice;
}

export interface ConversionOptions {
  size: TargetSize;
  restore: boolean;
  keepExif: boolean;
}

/** Identifies a cancellable call. Event is the type of its events, by default progress from 0 to 1. */
export type JobId<Event = number> = number & { readonly eventType?: (event: Event) => void };
