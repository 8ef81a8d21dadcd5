// The Drafts button, and the dialog in which the user opens or deletes a draft.
import { createButton, h, showDialog } from "../dom/index.ts";
import type { Draft, DraftStore } from "./drafts.ts";

/** A draft's name comes from its text, so it is cut to this many characters to fit in the dialog. */
const MAX_NAME_LENGTH = 80;

export interface DraftPickerOptions {
  /** Returns the name under which to list a draft, given its text. */
  getName(text: string): string;
  onOpen(draft: Draft): void;
  onDelete?(): void;
}

function createOpenButton(draft: Draft, name: string, open: () => void): HTMLButtonElement {
  const editedAt = new Date(draft.editedAt).toLocaleString("en-GB", {
    dateStyle: "medium",
    timeStyle: "short",
  });
  const openButton = createButton(name.slice(0, MAX_NAME_LENGTH) || "Untitled", open, {
    title: "Open this draft.",
  });
  openButton.append(h("small", {}, editedAt));
  return openButton;
}

/** Deleting cannot be undone, so the first click only asks for a second. */
function createDeleteButton(deleteDraft: () => void): HTMLButtonElement {
  let isConfirming = false;
  function onClick(): void {
    if (isConfirming) deleteDraft();
    isConfirming = true;
    deleteButton.textContent = "Really delete?";
  }
  const deleteButton = createButton("Delete", onClick, {
    title: "Click twice to delete this draft. This cannot be undone.",
  });
  return deleteButton;
}

function showDraftsDialog(drafts: DraftStore, options: DraftPickerOptions): void {
  function createRow(draft: Draft): HTMLElement {
    const openButton = createOpenButton(draft, options.getName(draft.text), () => {
      dialog.close();
      drafts.resume(draft);
      options.onOpen(draft);
    });
    const deleteButton = createDeleteButton(() => {
      drafts.remove(draft);
      row.remove();
      options.onDelete?.();
    });
    const row = h("div", { class: "draft" }, openButton, deleteButton);
    return row;
  }

  const rows = drafts.list().map(createRow);
  const note =
    rows.length > 0
      ? "Drafts are stored only in this browser."
      : "You have no drafts yet. Whatever you type is saved here automatically, in this browser only.";
  const dialog = showDialog(
    "Your drafts",
    h("div", { class: "choices" }, ...rows, h("p", { class: "secondary" }, note)),
  );
}

export function createDraftsButton(drafts: DraftStore, options: DraftPickerOptions): HTMLButtonElement {
  return createButton("Drafts", () => showDraftsDialog(drafts, options), {
    title: "Open or delete your earlier work, which this browser saves as you type.",
  });
}
