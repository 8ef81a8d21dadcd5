export { copyText, showDialog } from "./dialog.ts";
export { createButton, createIcon, download, h, type IconName, setText } from "./dom.ts";
export { createTable } from "./table.ts";
