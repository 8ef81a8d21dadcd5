export { SURVEY_LABEL, showSurvey } from "./engine-survey.ts";
export { buildPanel } from "./panel.ts";
export { openScene } from "./scene.ts";
