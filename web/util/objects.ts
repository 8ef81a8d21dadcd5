/** `Object.keys`, typed with the object's own keys. */
export function listKeys<Source extends object>(source: Source): (keyof Source)[] {
  return Object.keys(source) as (keyof Source)[];
}

/** A copy with only the given keys. A key whose value is undefined is left out. */
export function pick<Source, Key extends keyof Source>(
  source: Source,
  keys: readonly Key[],
): Pick<Source, Key> {
  const present = keys.filter((key) => source[key] !== undefined);
  return Object.fromEntries(present.map((key) => [key, source[key]])) as Pick<Source, Key>;
}

/** A copy without the given keys. A key whose value is undefined is left out too. */
export function omit<Source extends object, Key extends keyof Source>(
  source: Source,
  keys: readonly Key[],
): Omit<Source, Key> {
  const kept = listKeys(source).filter((key) => !keys.includes(key as Key));
  return pick(source, kept) as Omit<Source, Key>;
}

/** A copy that can be spread over defaults without an undefined value hiding one. */
export function dropUndefined<Source extends object>(source: Source): Source {
  return pick(source, listKeys(source)) as Source;
}

/** The value that a map has for a key. If it has none, `create` makes one, which the map keeps. */
export function getOrCreate<Key, Value>(
  map: { get(key: Key): Value | undefined; set(key: Key, value: Value): unknown },
  key: Key,
  create: () => NoInfer<Value>,
): Value {
  let value = map.get(key);
  if (value === undefined) {
    value = create();
    map.set(key, value);
  }
  return value;
}

/** The items with each key, in their original order. */
export function groupBy<Item, Key>(items: Iterable<Item>, getKey: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) getOrCreate(groups, getKey(item), () => []).push(item);
  return groups;
}

/** Returns undefined if `action` throws. Storage can be blocked, full or corrupt, and none of that is fatal. */
export function tryOrUndefined<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
