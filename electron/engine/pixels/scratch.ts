/**
 * Returns a function that gives an array of a given length, with any content, which is valid until
 * its next call. A new array for each tile would take longer to allocate than to fill.
 */
export function createScratch<Values extends Int32Array | Float32Array | Float64Array>(
  ArrayType: new (length: number) => Values,
): (length: number) => Values {
  let buffer = new ArrayType(0);
  return (length) => {
    if (buffer.length < length) buffer = new ArrayType(2 ** Math.ceil(Math.log2(length)));
    return buffer.subarray(0, length) as Values;
  };
}
