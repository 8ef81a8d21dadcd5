import type { GUI } from "lil-gui";
import { ENGINE_NAMES, ENGINES, type EngineName } from "../../engines/index.ts";
import { buildSurveyTable, describeEngine, describeSurvey, SURVEY_LEGEND } from "../../lab/report/index.ts";
import { surveyEngines } from "../../lab/run/index.ts";
import { formatPercent } from "../../util/text/index.ts";
import { h, setText, showDialog, table } from "../dom/index.ts";
import type { Controls } from "./controls.ts";

type Chosen = EngineName | null | undefined;

/** A list of engines, and under it what the chosen one does. `inherited` names the choice that leaves it unset. */
export function addEngineChoice(
  controls: Controls,
  folder: GUI,
  {
    label,
    inherited,
    overridden,
    get,
    set,
  }: { label: string; inherited?: string; overridden?(): boolean; get(): Chosen; set(engine: Chosen): void },
): void {
  const byTitle = ENGINE_NAMES.toSorted((a, b) => ENGINES[a].title.localeCompare(ENGINES[b].title));
  const choices = new Map<string, Chosen>([
    ...(inherited ? [[inherited, undefined] as const] : []),
    ["our Clock", null],
    ...byTitle.map((name) => [ENGINES[name].title, name] as const),
  ]);
  const titles = [...choices.keys()];
  controls.add(folder, {
    label,
    choices: titles,
    get: () => titles.find((title) => choices.get(title) === get()) ?? titles[0],
    set: (title) => set(choices.get(title)),
    hint: "Whose loop turns frames into updates",
  });
  controls.note(folder, () => {
    const engine = get();
    if (overridden?.()) return "No lane uses this: each has a loop of its own, under Displays.";
    return engine ? describeEngine(engine) : "";
  });
}

export const SURVEY_LABEL = "What would each engine do?";

/** A dialog that says what each engine would make of a capture. */
export async function showSurvey(name: string, frameMs: readonly number[]): Promise<void> {
  const finding = h("p", { role: "status" });
  const dialog = showDialog(`Each engine on ${name}`, finding);
  dialog.classList.add("survey");
  const survey = await surveyEngines(frameMs, (done) => {
    setText(finding, `Trying the engines: ${formatPercent(Number(done.toFixed(2)))}`);
    // Once the dialog is closed, this never resolves, which ends the work.
    return frameMs.length < 20_000 ? undefined : new Promise((resume) => dialog.open && setTimeout(resume));
  });
  setText(finding, describeSurvey(survey));
  dialog.append(
    table(buildSurveyTable(survey), "What each engine would do"),
    h("p", { class: "cause" }, SURVEY_LEGEND.join(" ")),
  );
}
