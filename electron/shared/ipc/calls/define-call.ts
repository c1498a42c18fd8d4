import * as z from 'zod/mini';

export interface Call<Args extends unknown[], Result> {
  schema: z.ZodMiniType<Args>;
  /** Never set. It carries the result's type. */
  result?: Result;
  withResult<Other>(): Call<Args, Other>;
}

export function defineCall<Args extends unknown[]>(
  ...schemas: { [Index in keyof Args]: z.ZodMiniType<Args[Index]> }
): Call<Args, void> {
  const schema = z.tuple(schemas as []) as unknown as z.ZodMiniType<Args>;
  const withResult = <Result>(): Call<Args, Result> => ({ schema, withResult });
  return withResult();
}

export const id = z.int();
export const path = z.string().check(z.minLength(1));
export const bytes = z.instanceof(Uint8Array) as z.ZodMiniType<Uint8Array>;
