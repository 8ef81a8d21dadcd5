// What a user has typed. Each draft has a key of its own in storage, and a tab writes only to one that it made or
// that was chosen in it, so neither an example, a link nor another tab can overwrite one.
import * as v from "valibot";

const DRAFT = v.object({
  text: v.string(),
  /** Whatever else belongs with the text. */
  note: v.optional(v.string(), ""),
  key: v.string(),
  editedAt: v.number(),
});
export type Draft = v.InferOutput<typeof DRAFT>;

/** Storage may be forbidden, full, or hold anything. */
export function attempt<Result>(use: () => Result): Result | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}

const draftIn = (read: () => string | null): Draft | undefined =>
  attempt(() => v.parse(DRAFT, JSON.parse(read() ?? "")));

export class Drafts {
  /** The one last worked on in this tab or, in a new tab, anywhere. */
  latest: Draft | undefined;
  /** `latest` was this tab's own when the page loaded. */
  readonly isOwn: boolean;
  readonly #prefix: string;
  /** Whether the next edit is one of `latest`. */
  #continues = false;

  constructor(kind: string) {
    this.#prefix = `timestep-lab.${kind}.draft.`;
    const own = draftIn(() => sessionStorage.getItem(this.#prefix));
    this.latest = own ?? this.all[0];
    this.#continues = this.isOwn = own !== undefined;
  }

  /** Newest first. */
  get all(): Draft[] {
    return (attempt(() => Object.keys(localStorage)) ?? [])
      .flatMap((key) => (key.startsWith(this.#prefix) && draftIn(() => localStorage.getItem(key))) || [])
      .sort((a, b) => b.editedAt - a.editedAt);
  }

  /** The text at hand now comes from elsewhere, so an edit to it starts a draft of its own. */
  leave(): void {
    this.#continues = false;
  }

  resume(draft: Draft): void {
    this.latest = draft;
    this.#continues = true;
    attempt(() => sessionStorage.setItem(this.#prefix, JSON.stringify(draft)));
  }

  /** False if the browser would not store it. */
  keep(text: string, note = ""): boolean {
    const { latest } = this;
    const untouched =
      this.#continues && latest && draftIn(() => localStorage.getItem(latest.key))?.text === latest.text;
    const editedAt = Date.now();
    const key = untouched ? latest.key : `${this.#prefix}${editedAt}-${Math.random().toString(36).slice(2)}`;
    const draft = { text, note, key, editedAt };
    this.resume(draft);
    return attempt(() => localStorage.setItem(key, JSON.stringify(draft)) ?? true) ?? false;
  }

  remove({ key }: Draft): void {
    attempt(() => localStorage.removeItem(key));
    if (key !== this.latest?.key) return;
    attempt(() => sessionStorage.removeItem(this.#prefix));
    [this.latest] = this.all;
    this.leave();
  }
}
