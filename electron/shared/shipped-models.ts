/** The models that come with Crispen, as the CLI's help and the app describe them. */

export const DEFAULT_MODEL = 'quality';
export const FAST_MODEL = 'fast';
export const EXAMPLES_MODEL = 'examples';
export const NETWORK_MODELS = [FAST_MODEL, DEFAULT_MODEL, 'best'];

export interface ModelDescription {
  name: string;
  purpose: string;
  /** File to file, under DURATION_CONDITIONS: the web page in docs/performance.md. */
  typicalSeconds: number;
}

export const DURATION_CONDITIONS = 'a typical 1920×1080 screenshot at ×2, on 2 CPU cores';

export const MODEL_DESCRIPTIONS: ModelDescription[] = [
  { name: FAST_MODEL, purpose: 'Large batches and slow computers', typicalSeconds: 0.7 },
  { name: DEFAULT_MODEL, purpose: 'Everyday use, compressed images too', typicalSeconds: 0.9 },
  { name: 'best', purpose: 'Final figures, tiny or blurred text', typicalSeconds: 1.9 },
  { name: EXAMPLES_MODEL, purpose: 'Shows where the output is uncertain', typicalSeconds: 1.4 },
];

export const SHIPPED_MODELS = MODEL_DESCRIPTIONS.map(({ name }) => name);
