// The form that "Save picture" and "Save clip" share.
import { getMessage } from "../../util/text/index.ts";
import { createButton, h, setText, showDialog } from "../dom/index.ts";
import type { Player } from "../player/index.ts";
import type { FrameFormat } from "./frame.ts";
import "../styles/save.css";

const PRESET_SIZES = ["1280 × 720", "1920 × 1080", "3840 × 2160", "1080 × 1080", "1080 × 1920"];
const OTHER_SIZE = "Other";
/** Video encoders take nothing smaller. */
const MIN_SIDE = 16;

export function createNumberField(
  label: string,
  attributes: { value: number; min: number; max: number; step: number | "any" },
): { element: HTMLElement; input: HTMLInputElement } {
  const input = h("input", { type: "number", required: true, ...attributes });
  return { element: h("label", {}, label, input), input };
}

export interface SaveForm {
  readonly title: string;
  readonly description: string;
  readonly defaultSize: (typeof PRESET_SIZES)[number];
  readonly maxSide: number;
  /** Each side must be a multiple of this. */
  readonly sideStep: number;
  readonly fields?: readonly HTMLElement[];
  /** The signal is aborted if the user closes the dialog. */
  save(
    format: FrameFormat,
    signal: AbortSignal,
    showProgress: (fraction: number, text: string) => void,
  ): Promise<void>;
}

/** The run is paused while the dialog is open, so that it holds the moment that the user chose. */
export function showSaveForm(
  player: Player,
  { title, description, defaultSize, maxSide, sideStep, fields = [], save }: SaveForm,
): void {
  const [width, height] = ["Width", "Height"].map((label) =>
    createNumberField(label, { value: 0, min: MIN_SIDE, max: maxSide, step: sideStep }),
  );
  const preset = h(
    "select",
    {},
    ...[...PRESET_SIZES, OTHER_SIZE].map((size) => h("option", { selected: size === defaultSize }, size)),
  );
  function applyPreset(): void {
    if (preset.value !== OTHER_SIZE) [width.input.value, height.input.value] = preset.value.split(" × ");
  }
  preset.addEventListener("change", applyPreset);
  applyPreset();
  for (const { input } of [width, height])
    input.addEventListener("input", () => {
      preset.value =
        PRESET_SIZES.find((size) => size === `${width.input.value} × ${height.input.value}`) ?? OTHER_SIZE;
    });

  const labels = h("input", { type: "checkbox", checked: player.run.lanes.length > 1 });
  const settings = h(
    "fieldset",
    {},
    h(
      "div",
      { class: "row" },
      h("label", {}, "Size", preset),
      h("div", { class: "row" }, width.element, height.element),
    ),
    fields.length > 0 && h("div", { class: "row" }, ...fields),
    h("label", { class: "check" }, labels, "Show labels"),
  );
  const progress = h("progress", { hidden: true, "aria-label": "Progress" });
  const status = h("p", { class: "secondary", role: "status" }, description);
  const submit = h("button", { type: "submit", class: "primary", autofocus: true }, "Save");
  const cancellation = new AbortController();

  function setBusy(isBusy: boolean): void {
    settings.disabled = isBusy;
    submit.disabled = isBusy;
    progress.hidden = !isBusy;
    status.classList.remove("error");
  }

  async function onsubmit(event: Event): Promise<void> {
    event.preventDefault();
    setBusy(true);
    try {
      const format = {
        width: width.input.valueAsNumber,
        height: height.input.valueAsNumber,
        showsLabels: labels.checked,
      };
      await save(format, cancellation.signal, (fraction, text) => {
        progress.value = fraction;
        setText(status, text);
      });
      dialog.close();
    } catch (error) {
      setBusy(false);
      setText(status, getMessage(error));
      status.classList.add("error");
    }
  }

  const buttons = h(
    "div",
    { class: "row" },
    submit,
    createButton("Cancel", () => dialog.close()),
  );
  const dialog = showDialog(
    title,
    h("form", { class: "save-form", onsubmit }, settings, status, progress, buttons),
  );
  // A stray click beside the dialog must not throw away a long render.
  dialog.setAttribute("closedby", "closerequest");
  const wasPlaying = !player.paused;
  player.pause();
  dialog.addEventListener("close", () => {
    cancellation.abort();
    if (wasPlaying) player.play();
  });
}
