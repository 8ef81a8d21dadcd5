export { copy, showDialog } from "./dialog.ts";
export { button, download, h, icon, setText } from "./dom.ts";
export { table } from "./table.ts";
