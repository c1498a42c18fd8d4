/** A document's edits: one JSON value, whose lengths are all in the pixels of the uncropped source. */
import * as z from 'zod/mini';
import { MAX_PADDING, MAX_SHAPE_COUNT, MAX_TEXT_LENGTH, SHAPE_KINDS } from '../annotations.ts';
import { rectSchema } from './rect-schema.ts';

const MAX_COORDINATE = 1e9;

const coordinate = z.number().check(z.gte(-MAX_COORDINATE), z.lte(MAX_COORDINATE));
/** In sRGB. */
const colour = z.string().check(z.regex(/^#[\da-f]{6}$/));
const thickness = z.number().check(z.positive(), z.lte(MAX_COORDINATE));

const shapeSchema = z.object({
  kind: z.enum(SHAPE_KINDS),
  /** A pen's path, a text's top left corner, a step's centre, or the two ends of any other shape. */
  points: z.array(z.object({ x: coordinate, y: coordinate })).check(z.minLength(1)),
  colour,
  /** The line width. The sizes of text, steps and arrowheads are multiples of it. */
  thickness,
  text: z.optional(z.string().check(z.maxLength(MAX_TEXT_LENGTH))),
});

export const paddingSchema = z.object({
  width: z.int().check(z.gte(1), z.lte(MAX_PADDING)),
  background: z.union([colour, z.literal('transparent')]),
  hasShadow: z.boolean(),
});

export const editsSchema = z.object({
  crop: z.optional(rectSchema),
  /** From back to front. Steps are numbered in this order. */
  shapes: z.array(shapeSchema).check(z.maxLength(MAX_SHAPE_COUNT)),
  padding: z.optional(paddingSchema),
});

/** What the next shape is drawn with. Its thickness is in logical pixels. */
export const annotationStyleSchema = z.object({ colour, highlighterColour: colour, thickness });

export type Shape = z.infer<typeof shapeSchema>;
export type Padding = z.infer<typeof paddingSchema>;
export type Edits = z.infer<typeof editsSchema>;
export type AnnotationStyle = z.infer<typeof annotationStyleSchema>;
