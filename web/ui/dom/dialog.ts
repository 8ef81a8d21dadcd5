import { createButton, h } from "./dom.ts";

/** Shows a modal dialog, which removes itself when it is closed. */
export function showDialog(title: string, ...contents: Node[]): HTMLDialogElement {
  const close = createButton("×", () => dialog.close(), { "aria-label": "Close" });
  const dialog = h(
    "dialog",
    { "aria-label": title, closedby: "any" },
    h("div", { class: "dialog-title" }, h("h2", {}, title), close),
    ...contents,
  );
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** Copies text to the clipboard. If the browser refuses, it shows the text to be copied by hand, and returns false. */
export async function copyText(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    const field = h("textarea", { readonly: true, rows: 5, "aria-label": "Text to copy" }, text);
    showDialog("Copy this", field);
    field.select();
    return false;
  }
}
