// Finds the fields of a state, which are the values to compare. Each is created once, so that reading a large state is quick.
import { formatInteger, InputError, quote } from "../../../util/text/index.ts";

/** A larger state would take too long to check, and a deeper one is a linked list. */
const MAX_VALUES = 100_000;
const MAX_DEPTH = 50;
/** A string's numbers are compared as numbers, so that "3.0000001px" is near "3px". */
const NUMBER = /-?\d+(?:\.\d+)?(?:e[-+]\d\d?)?/g;
/** A longer string is compared whole. */
const MAX_SPLIT_LENGTH = 200;
/** This many fields are searched for the other items of a list. */
const MAX_SEARCHED_FIELDS = 2000;

/** Each field's value, at its index. A boolean is 0 or 1, and a string has a number to stand for it. */
export type Reading = (number | undefined)[];

type Holder = Record<PropertyKey, unknown>;

export class Field {
  kind: "number" | "boolean" | "text" | "length" | undefined;
  /** It is one of the numbers in its parent, a string. */
  isInText = false;
  items: Field[] | undefined;
  named: Map<unknown, Field> | undefined;
  readonly index: number;
  readonly parent: Field | undefined;
  /** A place in a list, or a name. */
  readonly key: unknown;

  constructor(index: number, parent?: Field, key?: unknown) {
    this.index = index;
    this.parent = parent;
    this.key = key;
  }

  get name(): string {
    return this.getPath("") || "value";
  }

  /** The same for one field of every item of a list. */
  get pattern(): string {
    return this.name.replace(/\[\d+\]/g, "[i]");
  }

  /** Its values have no order, as with a boolean or a string. */
  get isCategory(): boolean {
    return this.kind === "boolean" || this.kind === "text";
  }

  getPath(root: string): string {
    const { parent, key } = this;
    if (!parent) return root;
    const before = parent.getPath(root);
    if (this.isInText) return `${before || "value"} (number ${Number(key) + 1})`;
    if (parent.items?.[key as number] === this) return `${before}[${key}]`;
    return before ? `${before}.${String(key)}` : String(key);
  }
}

const gettersByType = new WeakMap<object, string[]>();

/** Getters are how a class with private fields shows its values. */
function listGetters(type: object | null): string[] {
  if (!type || type === Object.prototype) return [];
  let names = gettersByType.get(type);
  if (!names) {
    const own = Object.entries(Object.getOwnPropertyDescriptors(type)).flatMap(([key, { get }]) =>
      get ? key : [],
    );
    names = [...new Set([...own, ...listGetters(Object.getPrototypeOf(type))])];
    gettersByType.set(type, names);
  }
  return names;
}

/** A getter that cannot be read now has nothing to compare. */
function tryToRead(holder: unknown, key: unknown): unknown {
  try {
    return (holder as Holder)[key as PropertyKey];
  } catch {
    return undefined;
  }
}

/** The items of an array, a typed array or a set. A map whose keys are objects counts as the list of its values. */
function getItems(value: object): ArrayLike<unknown> | undefined {
  if (Array.isArray(value)) return value;
  if (ArrayBuffer.isView(value)) return value instanceof DataView ? undefined : (value as Float64Array);
  const listed =
    value instanceof Set || (value instanceof Map && value.keys().next().value instanceof Object);
  return listed ? [...value.values()] : undefined;
}

function getChild(value: unknown, field: Field): unknown {
  if (field.isInText)
    return Number((typeof value === "string" && value.match(NUMBER)?.[field.key as number]) || NaN);
  if (typeof value !== "object" || value === null) return undefined;
  const items = getItems(value);
  if (items) return (items as unknown as Holder)[field.key as PropertyKey];
  return value instanceof Map ? value.get(field.key) : tryToRead(value, field.key);
}

const getValue = (root: unknown, field: Field): unknown =>
  field.parent ? getChild(getValue(root, field.parent), field) : root;

/** Every field that any run of one subject has shown. */
export class Fields {
  readonly all = [new Field(0)];
  /** What cannot be compared, and why. */
  readonly skipped = new Map<Field, string>();
  /** The clocks in the state that was last read. */
  clocks: { tick(ms: number): { unscaledDelta: number }; clone(): Fields["clocks"][0] }[] = [];
  readonly #texts = new Map<string, number>();

  read(root: unknown): Reading {
    const reading: Reading = new Array(this.all.length);
    const seen = new Set<object>();
    const counts = { numbers: 0, others: 0 };
    this.clocks = [];
    const count = (kind: keyof typeof counts): void => {
      if (++counts[kind] > MAX_VALUES)
        throw new InputError(
          `The state holds more than ${formatInteger(MAX_VALUES)} ${kind === "numbers" ? kind : "booleans and strings"}. Add a read() function that returns only the ones that matter.`,
        );
    };

    const visit = (value: unknown, field: Field, depth: number): void => {
      const type = typeof value;
      if (type === "function" || type === "symbol") this.skipped.set(field, `a ${type}`);
      else if (type !== "object" && type !== "undefined") {
        reading[field.index] = this.#toNumber(value);
        if (type === "string") field.kind = "text";
        else if (field.kind !== "text") field.kind = type === "boolean" ? "boolean" : "number";
        if (!field.isInText) count(type === "string" || type === "boolean" ? "others" : "numbers");
        if (type !== "string" || (value as string).length > MAX_SPLIT_LENGTH) return;
        for (const [i, digits] of ((value as string).match(NUMBER) ?? []).entries())
          visit(Number(digits), Object.assign(this.#getItem(field, i), { isInText: true }), depth);
      } else if (value && !seen.has(value)) {
        seen.add(value);
        if (depth > MAX_DEPTH) this.skipped.set(field, `over ${MAX_DEPTH} deep`);
        else visitChildren(value, field, depth + 1);
      }
    };

    const visitChildren = (value: object, field: Field, depth: number): void => {
      const items = getItems(value);
      if (items) {
        for (let i = 0; i < items.length; i++) visit(items[i], this.#getItem(field, i), depth);
        const length = this.#getNamed(field, "length");
        length.kind = "length";
        reading[length.index] = items.length;
      } else if (value instanceof Map) {
        for (const [key, item] of value) visit(item, this.#getNamed(field, key), depth);
      } else {
        const type = Object.getPrototypeOf(value);
        for (const key of Object.keys(value))
          visit((value as Holder)[key], this.#getNamed(field, key), depth);
        if (!type || type === Object.prototype) return;
        for (const key of listGetters(type)) {
          const got = tryToRead(value, key);
          if (!(got instanceof Object)) visit(got, this.#getNamed(field, key), depth);
        }
        if ("skipGap" in value && "clone" in value) this.clocks.push(value as unknown as Fields["clocks"][0]);
        if (!field.named)
          this.skipped.set(field, `a ${value.constructor?.name || "value"} with no public fields`);
      }
    };

    visit(root, this.all[0], 0);
    return reading;
  }

  /** One field, without reading the rest. NaN if it is not there. */
  get(root: unknown, field: Field): number {
    const value = getValue(root, field);
    return value instanceof Object || value === undefined || value === null ? NaN : this.#toNumber(value);
  }

  /** What is at a field, such as the object that holds other fields. */
  getRaw(root: unknown, field: Field): unknown {
    return getValue(root, field);
  }

  /** Sets a number or a boolean inside a state. False if that has no such place. */
  set(root: unknown, field: Field, value: number): boolean {
    const holder = field.parent && getValue(root, field.parent);
    if (!(holder instanceof Object) || (field.kind !== "number" && field.kind !== "boolean")) return false;
    if (getChild(holder, field) === undefined || holder instanceof Set || holder instanceof Map) return false;
    return Reflect.set(holder, field.key as PropertyKey, field.kind === "boolean" ? value !== 0 : value);
  }

  /** The same field of the first items of its list. */
  listSiblings({ kind, pattern }: Field): Field[] {
    return this.all
      .slice(0, MAX_SEARCHED_FIELDS)
      .filter((each) => each.kind === kind && each.pattern === pattern);
  }

  /** A value as the user's code had it. */
  format(field: Field, value: number | undefined): string {
    if (value === undefined) return "not there";
    if (field.kind === "boolean") return String(value !== 0);
    const text = field.kind === "text" ? [...this.#texts.keys()][value] : undefined;
    return text === undefined ? String(Number(value.toPrecision(8))) : quote(text);
  }

  #toNumber(value: unknown): number {
    if (typeof value !== "string") return Number(value);
    const text = value.length > MAX_SPLIT_LENGTH ? value : value.replace(NUMBER, "#");
    if (!this.#texts.has(text)) this.#texts.set(text, this.#texts.size);
    return this.#texts.get(text) as number;
  }

  #add(parent: Field, key: unknown): Field {
    const field = new Field(this.all.length, parent, key);
    this.all.push(field);
    return field;
  }

  #getItem(parent: Field, index: number): Field {
    parent.items ??= [];
    parent.items[index] ??= this.#add(parent, index);
    return parent.items[index];
  }

  #getNamed(parent: Field, key: unknown): Field {
    parent.named ??= new Map();
    let field = parent.named.get(key);
    if (!field) {
      field = this.#add(parent, key);
      parent.named.set(key, field);
    }
    return field;
  }
}
