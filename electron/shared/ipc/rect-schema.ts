import * as z from 'zod/mini';

export const side = z.int().check(z.gte(1));
export const rectSchema = z.object({ x: z.int(), y: z.int(), width: side, height: side });
