import { buildSurveyTable, describeSurvey, SURVEY_LEGEND } from "../../lab/report/index.ts";
import { surveyEngines } from "../../lab/run/index.ts";
import { formatWholePercent } from "../../util/text/index.ts";
import { createTable, h, setText, showDialog } from "../dom/index.ts";

export const SURVEY_LABEL = "What would each engine do?";

/** A shorter capture is surveyed in a moment, so there is no need to yield to the page. */
const MIN_FRAMES_TO_YIELD = 20_000;

/** Shows a dialog that says what each engine's loop would do with a capture's frame times. */
export async function showSurvey(captureName: string, frameMs: readonly number[]): Promise<void> {
  const summary = h("p", { role: "status" });
  const dialog = showDialog(`Each engine on ${captureName}`, summary);
  dialog.classList.add("survey");
  const survey = await surveyEngines(frameMs, (fractionDone) => {
    setText(summary, `Trying the engines: ${formatWholePercent(fractionDone)} done.`);
    if (frameMs.length < MIN_FRAMES_TO_YIELD) return undefined;
    // If the dialog has been closed, this never resolves, which stops the survey.
    return new Promise((resume) => dialog.open && setTimeout(resume));
  });
  setText(summary, describeSurvey(survey));
  dialog.append(
    createTable(buildSurveyTable(survey), "What each engine would do"),
    h("p", { class: "secondary" }, SURVEY_LEGEND.join(" ")),
  );
}
