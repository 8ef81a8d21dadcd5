/** Of an even number of values, this is the upper of the middle two. */
export function median(values: readonly number[]): number {
  return Float64Array.from(values).sort()[values.length >> 1];
}

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function mean(values: readonly number[]): number {
  return sum(values) / values.length;
}

export function standardDeviation(values: readonly number[]): number {
  const average = mean(values);
  return Math.sqrt(mean(values.map((value) => (value - average) ** 2)));
}

/** The largest value minus the smallest. */
export function getRange(values: readonly number[]): number {
  return (
    values.reduce((a, b) => Math.max(a, b), -Infinity) - values.reduce((a, b) => Math.min(a, b), Infinity)
  );
}

/** Each value minus the one before it. The result is one shorter. */
export function getDifferences(values: readonly number[]): number[] {
  return values.slice(1).map((value, i) => value - values[i]);
}

/** The fraction of the items that pass a test. It is NaN if there are none. */
export function getShare<Item>(items: readonly Item[], test: (item: Item, index: number) => boolean): number {
  return items.filter(test).length / items.length;
}

/** In an ascending list, the index of the last value that is not above `limit`, or 0 if all are. */
export function findIndexAt(values: readonly number[], limit: number): number {
  let low = 0;
  let high = values.length;
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (values[middle] <= limit) low = middle;
    else high = middle;
  }
  return low;
}
