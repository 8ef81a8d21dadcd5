/** Of an even number of values, this is the upper of the middle two. */
export function median(values: readonly number[]): number {
  return Float64Array.from(values).sort()[values.length >> 1];
}

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}
