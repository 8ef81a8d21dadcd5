// Finds and starts an installed Chrome, Chromium or Edge, for the tests, screenshots and benchmarks.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

export const HOW_TO_GET_ONE =
  "No Chrome, Chromium or Edge was found. Install one (on Debian: apt-get install chromium) or set CHROME_PATH.";

/** @returns {string | undefined} */
export function findBrowser() {
  const { CHROME_PATH, PATH = "", PROGRAMFILES, LOCALAPPDATA } = process.env;
  if (CHROME_PATH) {
    if (!existsSync(CHROME_PATH)) throw new Error(`CHROME_PATH is ${CHROME_PATH}, which does not exist.`);
    return CHROME_PATH;
  }
  const commands = [
    "google-chrome",
    "google-chrome-stable",
    "chromium",
    "chromium-browser",
    "microsoft-edge",
  ];
  const windowsRoots = [PROGRAMFILES, process.env["PROGRAMFILES(X86)"], LOCALAPPDATA].filter(
    (root) => root !== undefined,
  );
  const windowsApps = ["Google/Chrome/Application/chrome.exe", "Microsoft/Edge/Application/msedge.exe"];
  return [
    ...commands.flatMap((command) => PATH.split(delimiter).map((folder) => join(folder, command))),
    ...["Google Chrome", "Chromium", "Microsoft Edge"].map(
      (app) => `/Applications/${app}.app/Contents/MacOS/${app}`,
    ),
    ...windowsRoots.flatMap((root) => windowsApps.map((app) => join(root, app))),
  ].find((path) => existsSync(path));
}

/**
 * @param {string[]} [flags]
 * @returns {Promise<import("playwright-core").Browser>}
 */
export function launchBrowser(flags = []) {
  const executablePath = findBrowser();
  if (!executablePath) throw new Error(HOW_TO_GET_ONE);
  // Software WebGL is allowed, so that this works on a machine with no GPU.
  return chromium.launch({
    executablePath,
    args: ["--enable-unsafe-swiftshader", "--disable-quic", ...flags],
  });
}
