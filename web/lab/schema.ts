// Valibot pieces whose message says what was expected, and the sentence that is made of it.
import * as v from "valibot";
import { InputError, printable, quoted, whole } from "./text/index.ts";

export function between(least: number, most: number): v.GenericSchema<number> {
  const expected = `a number from ${least} to ${most}`;
  return v.pipe(v.number(expected), v.minValue(least, expected), v.maxValue(most, expected));
}

export function oneOf<const Choices extends readonly string[]>(
  choices: Choices,
): v.GenericSchema<Choices[number]> {
  return v.picklist(choices, `one of ${choices.join(", ")}`);
}

export const listOf = <T extends v.GenericSchema>(item: T, most: number, items: string) =>
  v.pipe(
    v.unknown(),
    // Before its items, so that a list past the limit is refused at once.
    v.custom(
      (value) => !Array.isArray(value) || value.length <= most,
      `a list of at most ${whole(most)} ${items}`,
    ),
    v.array(item, `a list of ${items}`),
  );

type Keyed<Entries extends v.ObjectEntries> = { [Key in keyof Entries]?: v.InferOutput<Entries[Key]> };

/** An object whose keys are all optional, and which has no others. */
export function keyed<Entries extends v.ObjectEntries>(
  entries: Entries,
): v.GenericSchema<unknown, Keyed<Entries>> {
  const names = Object.keys(entries);
  const stranger = (value: unknown): string | undefined =>
    Object.keys(value as object).find((key) => !names.includes(key));
  return v.pipe(
    v.custom((value) => typeof value === "object" && value !== null && !Array.isArray(value), "an object"),
    v.check(
      (value) => stranger(value) === undefined,
      ({ input }) => `has no key ${quoted(stranger(input) ?? "")}. Its keys are ${names.join(", ")}`,
    ),
    v.partial(v.object(entries)),
  ) as v.GenericSchema<unknown, Keyed<Entries>>;
}

export function check<Output>(schema: v.GenericSchema<unknown, Output>, data: unknown, name: string): Output {
  const result = v.safeParse(schema, data, { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  const subject = printable(v.getDotPath(issue) ?? name);
  if (issue.type === "check") throw new InputError(`${subject} ${issue.message}.`);
  const found = typeof issue.input === "string" ? quoted(issue.input) : issue.received;
  throw new InputError(`${subject} must be ${issue.message}, not ${found}.`);
}
