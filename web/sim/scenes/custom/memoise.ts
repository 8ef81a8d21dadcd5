/** Enough for the lanes, the panel and a few undone edits to share their results. */
const MAX_CACHE_SIZE = 16;

/** Caches a function's results. When the cache is full, it drops the least recently used. */
export function memoise<Key, Result>(compute: (key: Key) => Result): (key: Key) => Result {
  const cache = new Map<Key, Result>();
  return (key) => {
    const result = cache.get(key) ?? compute(key);
    // A map keeps its keys in order of insertion, so this moves the key to the end.
    cache.delete(key);
    cache.set(key, result);
    if (cache.size > MAX_CACHE_SIZE) cache.delete(cache.keys().next().value as Key);
    return result;
  };
}
