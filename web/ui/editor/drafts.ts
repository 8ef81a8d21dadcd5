// Saves what the user types in the browser's storage. Each draft has its own key, and a browser tab writes
// only to a draft that it created or opened. So an example, a link or another tab can never overwrite one.
import * as v from "valibot";
import { tryOrUndefined } from "../../util/objects.ts";

const draftSchema = v.object({
  text: v.string(),
  /** Extra state that belongs with the text. Its meaning is up to the editor that saved it. */
  note: v.optional(v.string(), ""),
  /** The draft's key in localStorage. */
  key: v.string(),
  /** Milliseconds since the Unix epoch. */
  editedAt: v.number(),
});
export type Draft = v.InferOutput<typeof draftSchema>;

/** Takes the storage by name, because merely reading `window.localStorage` throws where storage is blocked. */
function readDraft(storage: "localStorage" | "sessionStorage", key: string): Draft | undefined {
  return tryOrUndefined(() => v.parse(draftSchema, JSON.parse(window[storage].getItem(key) ?? "")));
}

/** The drafts of one editor. localStorage holds them all, and sessionStorage holds this tab's current one. */
export class DraftStore {
  /** The draft that was last edited in this browser tab or, in a new tab, in any tab. */
  latest: Draft | undefined;
  /** True if this browser tab already had a current draft when the page loaded, as it does after a reload. */
  readonly wasRestored: boolean;
  readonly #keyPrefix: string;
  /** Whether the next save updates `latest`, rather than creating a draft. */
  #isEditingLatest: boolean;

  /** `storageName` keeps each editor's drafts apart from the others'. */
  constructor(storageName: string) {
    this.#keyPrefix = `timestep-lab.${storageName}.draft.`;
    const restored = readDraft("sessionStorage", this.#keyPrefix);
    this.latest = restored ?? this.list()[0];
    this.wasRestored = restored !== undefined;
    this.#isEditingLatest = this.wasRestored;
  }

  /** Returns every draft, newest first. */
  list(): Draft[] {
    const keys = tryOrUndefined(() => Object.keys(localStorage)) ?? [];
    return keys
      .filter((key) => key.startsWith(this.#keyPrefix))
      .map((key) => readDraft("localStorage", key))
      .filter((draft) => draft !== undefined)
      .sort((a, b) => b.editedAt - a.editedAt);
  }

  /** Makes the next save create a draft. Call it when an example or a link replaces the text. */
  startNewDraft(): void {
    this.#isEditingLatest = false;
  }

  /** Makes the next save update this draft. */
  resume(draft: Draft): void {
    this.latest = draft;
    this.#isEditingLatest = true;
    tryOrUndefined(() => sessionStorage.setItem(this.#keyPrefix, JSON.stringify(draft)));
  }

  /** Returns false if the browser would not store the draft. */
  save(text: string, note = ""): boolean {
    const editedAt = Date.now();
    const key = this.#findKeyToUpdate() ?? this.#createKey(editedAt);
    const draft = { text, note, key, editedAt };
    this.resume(draft);
    try {
      localStorage.setItem(key, JSON.stringify(draft));
      return true;
    } catch {
      return false;
    }
  }

  remove({ key }: Draft): void {
    tryOrUndefined(() => localStorage.removeItem(key));
    if (key !== this.latest?.key) return;
    tryOrUndefined(() => sessionStorage.removeItem(this.#keyPrefix));
    this.latest = this.list()[0];
    this.startNewDraft();
  }

  /** Returns the current draft's key, unless another browser tab has changed or deleted that draft. */
  #findKeyToUpdate(): string | undefined {
    if (!this.#isEditingLatest || !this.latest) return undefined;
    const { key, text } = this.latest;
    return readDraft("localStorage", key)?.text === text ? key : undefined;
  }

  /** The random suffix keeps apart two drafts that are created in the same millisecond. */
  #createKey(editedAt: number): string {
    return `${this.#keyPrefix}${editedAt}-${Math.random().toString(36).slice(2)}`;
  }
}
