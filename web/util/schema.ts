// Valibot schemas whose messages say what was expected, and `validate`, which makes a sentence of a failure.
import * as v from "valibot";
import {
  capitalise,
  describeValue,
  formatInteger,
  formatRange,
  quote,
  SettingError,
  type SettingPath,
} from "./text/index.ts";

export function numberBetween(min: number, max: number): v.GenericSchema<number> {
  const expected = `a number ${formatRange(min, max)}`;
  return v.pipe(v.number(expected), v.minValue(min, expected), v.maxValue(max, expected));
}

export function integerBetween(min: number, max: number): v.GenericSchema<number> {
  return v.pipe(numberBetween(min, max), v.integer("a whole number"));
}

export function oneOf<const Choices extends readonly string[]>(
  choices: Choices,
): v.GenericSchema<Choices[number]> {
  return v.picklist(choices, `one of ${choices.join(", ")}`);
}

/** `length` counts what `plural` names. It is the end of a sentence such as "Screen 1 has 7 answers. …" */
function describeExcess(length: number, plural: string, max: number): string {
  return `has ${formatInteger(length)} ${plural}. The limit is ${formatInteger(max)}`;
}

export function textUpTo(max: number): v.GenericSchema<string> {
  return v.pipe(
    v.string("text"),
    v.check(
      (text) => text.length <= max,
      ({ input }) => describeExcess(input.length, "characters", max),
    ),
  );
}

/** A list of at most `max` items. `plural` is what an error calls them. */
export function listOf<Item extends v.GenericSchema>(
  item: Item,
  max: number,
  plural: string,
): v.GenericSchema<unknown, v.InferOutput<Item>[]> {
  return v.pipe(
    v.unknown(),
    // The length is checked before the items, so that a huge list is rejected at once.
    v.rawCheck(({ dataset: { value }, addIssue }) => {
      if (Array.isArray(value) && value.length > max)
        addIssue({ message: describeExcess(value.length, plural, max) });
    }),
    v.array(item, `a list of ${plural}`),
  );
}

type OptionalKeys<Entries extends v.ObjectEntries> = { [Key in keyof Entries]?: v.InferOutput<Entries[Key]> };

/** An object that may have any of these keys, and no others. */
export function objectWith<Entries extends v.ObjectEntries>(
  entries: Entries,
): v.GenericSchema<unknown, OptionalKeys<Entries>> {
  const names = Object.keys(entries);
  const findUnknownKey = (value: unknown): string | undefined =>
    Object.keys(value as object).find((key) => !names.includes(key));
  return v.pipe(
    v.custom((value) => typeof value === "object" && value !== null && !Array.isArray(value), "an object"),
    v.check(
      (value) => findUnknownKey(value) === undefined,
      ({ input }) =>
        `has an unknown key, ${quote(findUnknownKey(input) ?? "")}. The valid keys are ${names.join(", ")}`,
    ),
    v.partial(v.object(entries)),
  ) as v.GenericSchema<unknown, OptionalKeys<Entries>>;
}

/**
 * Names a value as the person who wrote the JSON would look for it: `"trails" in "view"`, or
 * `"stepRate" in lane 2`. `itemNames` says what one item of a list is called, by the list's key.
 */
export function describePath(path: SettingPath, itemNames: Readonly<Record<string, string>> = {}): string {
  const key = path.at(-1);
  if (key === undefined) return "";
  const parent = path.slice(0, -1);
  if (typeof key === "string")
    return parent.length > 0 ? `${quote(key)} in ${describePath(parent, itemNames)}` : quote(key);
  const itemName = itemNames[parent.at(-1) ?? ""];
  if (!itemName) return `item ${key + 1} of ${describePath(parent, itemNames) || "the list"}`;
  const owner = parent.slice(0, -1);
  return owner.length > 0
    ? `${itemName} ${key + 1} of ${describePath(owner, itemNames)}`
    : `${itemName} ${key + 1}`;
}

/**
 * Returns the data as the schema reads it, or throws a `SettingError`.
 *
 * @param name What the data as a whole is called, such as "The experiment".
 * @param describe Names a value inside the data.
 */
export function validate<Output>(
  schema: v.GenericSchema<unknown, Output>,
  data: unknown,
  name: string,
  describe: (path: SettingPath) => string = describePath,
): Output {
  const result = v.safeParse(schema, data, { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  const fullPath = (issue.path ?? []).map(({ key }) => key as string | number);
  // A list that is too long is blamed on its owner, since the message already says what it is a list of.
  const isLongList = issue.type === "raw_check";
  const path = isLongList ? fullPath.slice(0, -1) : fullPath;
  const label = path.length > 0 ? capitalise(describe(path)) : name;
  if (isLongList || issue.type === "check") throw new SettingError(path, label, `${issue.message}.`);
  throw new SettingError(path, label, `must be ${issue.message}, not ${describeValue(issue.input)}.`);
}
