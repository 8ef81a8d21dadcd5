export { copyText, showDialog } from "./dialog.ts";
export { createButton, createIcon, download, h, type IconName, setText } from "./dom.ts";
export { ignoreStrayDoubleClicks } from "./double-click.ts";
export { createTable } from "./table.ts";
