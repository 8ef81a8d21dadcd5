export { copy, showDialog } from "./dialog.ts";
export { button, createIcon, download, h, type IconName, setText } from "./dom.ts";
export { table } from "./table.ts";
