// Finds the keys that a game's code mentions, so that the audit knows which to press.
import type { Script } from "./scripts.ts";

/** Code that names more keys than this has a table of all of them, which says nothing about the game. */
const MAX_KEYS = 24;

const NAMED_KEY_CODES: Record<number, string> = {
  13: "Enter",
  16: "ShiftLeft",
  17: "ControlLeft",
  32: "Space",
  37: "ArrowLeft",
  38: "ArrowUp",
  39: "ArrowRight",
  40: "ArrowDown",
};

function fromCharacter(character: string): string | undefined {
  if (/^[a-z]$/i.test(character)) return `Key${character.toUpperCase()}`;
  return /^\d$/.test(character) ? `Digit${character}` : undefined;
}

const fromKeyCode = (digits: string): string | undefined =>
  NAMED_KEY_CODES[Number(digits)] ??
  (Number(digits) <= "Z".charCodeAt(0) ? fromCharacter(String.fromCharCode(Number(digits))) : undefined);

/** Each pattern captures a key in one of the ways that code names keys. */
const PATTERNS: [RegExp, (text: string) => string | undefined][] = [
  [/\b(Key[A-Z]|Digit\d|Arrow(?:Left|Right|Up|Down)|ShiftLeft|ControlLeft)\b/g, (code) => code],
  [/["'](Shift|Control)["']/g, (name) => `${name}Left`],
  [
    /(?:key\w*(?:\(\))?\s*(?:===?|\[|\(|\.has\()|case|(?:down|pressed)\(|keydown-)\s*["']?(?<=["'-])(\w)["']/gi,
    fromCharacter,
  ],
  [/\bkey(?:s|codes?|board)?\.(?:state\.|pressed\.)?([a-z])\b/gi, fromCharacter],
  [/(?:(?:key\w*|which|(?:down|pressed))\s*(?:===?|\[|\()|case)\s*(\d\d)\b/gi, fromKeyCode],
  [/press (?:the )?["']?(\w)\b["']? /gi, fromCharacter],
];

/** The `KeyboardEvent.code`s that the user's own scripts seem to read. */
export function findKeyHints(scripts: readonly Script[]): string[] {
  const text = scripts.flatMap(({ file, tree }) => (file.isLibrary ? [] : tree.text)).join("\n");
  const keys = new Set(
    PATTERNS.flatMap(([pattern, toCode]) =>
      Array.from(text.matchAll(pattern), ([, key]) => toCode(key) ?? []).flat(),
    ),
  );
  return keys.size <= MAX_KEYS ? [...keys] : [];
}
