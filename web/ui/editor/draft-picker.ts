import { button, h, showDialog } from "../dom/index.ts";
import type { Draft, Drafts } from "./drafts.ts";

/** A button that lists the drafts, each to open or to delete. */
export function draftPicker(
  drafts: Drafts,
  nameOf: (text: string) => string,
  open: (draft: Draft) => void,
  changed?: () => void,
): HTMLButtonElement {
  function row(draft: Draft, close: () => void): HTMLElement {
    const when = new Date(draft.editedAt).toLocaleString("en-GB", {
      dateStyle: "medium",
      timeStyle: "short",
    });
    const name = nameOf(draft.text).slice(0, 80) || "Untitled";
    const opener = button(name, () => {
      close();
      drafts.resume(draft);
      open(draft);
    });
    opener.append(h("small", {}, when));
    const remover = button("Delete", () => {
      if (remover.textContent === "Delete") {
        remover.textContent = "For good?";
        return;
      }
      drafts.remove(draft);
      element.remove();
      changed?.();
    });
    const element = h("div", { class: "draft" }, opener, remover);
    return element;
  }
  return button("Drafts", () => {
    const rows = drafts.all.map((draft) => row(draft, () => dialog.close()));
    const note =
      rows.length > 0
        ? "They are kept in this browser."
        : "There are none yet. Whatever you type is kept here, in this browser.";
    const dialog = showDialog(
      "Your drafts",
      h("div", { class: "choices" }, ...rows, h("p", { class: "cause" }, note)),
    );
  });
}
