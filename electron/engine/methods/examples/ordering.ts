/** Sorting and selection in typed arrays, for inner loops where a comparison callback costs too much. */

/** Returns items in ascending order of getKey, whose values are small non-negative integers. It is stable. */
export function sortByKey(items: Int32Array, getKey: (item: number) => number): Int32Array {
  const keys = new Int32Array(items.length);
  let maxKey = 0;
  for (let i = 0; i < items.length; i++) maxKey = Math.max(maxKey, (keys[i] = getKey(items[i])));
  const starts = new Int32Array(maxKey + 2);
  for (let i = 0; i < keys.length; i++) starts[keys[i] + 1]++;
  for (let key = 1; key <= maxKey; key++) starts[key] += starts[key - 1];
  const sortedItems = new Int32Array(items.length);
  for (let i = 0; i < keys.length; i++) sortedItems[starts[keys[i]]++] = items[i];
  return sortedItems;
}

/** Returns the index of the smallest of the first count values. */
export function findMinIndex(values: Float64Array, count: number): number {
  let minIndex = 0;
  let minValue = values[0];
  for (let i = 1; i < count; i++) {
    if (values[i] >= minValue) continue;
    minValue = values[i];
    minIndex = i;
  }
  return minIndex;
}

/** Moves the selectedCount smallest of the first count keys to the front. */
export function selectSmallest(keys: Float64Array, count: number, selectedCount: number): void {
  for (let start = 0, end = count; start < selectedCount && selectedCount < end;) {
    // The keys arrive roughly in ascending order, and the few smallest are selected.
    const pivotIndex = start + ((end - start) >> 3);
    const pivot = keys[pivotIndex];
    keys[pivotIndex] = keys[end - 1];
    let middle = start;
    // Lomuto's partition, without a branch that the CPU can't predict.
    for (let i = start; i < end - 1; i++) {
      const key = keys[i];
      keys[i] = keys[middle];
      keys[middle] = key;
      middle += Number(key < pivot);
    }
    keys[end - 1] = keys[middle];
    keys[middle] = pivot;
    if (middle < selectedCount) start = middle + 1;
    else end = middle;
  }
}
