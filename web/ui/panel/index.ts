export { SURVEY_LABEL, showSurvey } from "./engines.ts";
export { buildPanel } from "./panel.ts";
export { openScene } from "./scene.ts";
