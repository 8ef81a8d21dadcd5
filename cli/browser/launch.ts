// Finds and starts an installed Chrome, Chromium or Edge.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { Browser } from "playwright-core";
import { getMessage, InputError } from "../../web/util/text/index.ts";

export const HOW_TO_GET_ONE =
  "No Chrome, Chromium or Edge was found. Install one (from google.com/chrome, or on Debian with apt-get install chromium), or set CHROME_PATH to your browser's executable.";

/** In order of preference. The headless shells come first, because they open a page faster. */
const COMMANDS = [
  "chrome-headless-shell",
  "chromium-headless-shell",
  "google-chrome",
  "google-chrome-stable",
  "chromium",
  "chromium-browser",
  "microsoft-edge",
];
const MAC_APPS = ["Google Chrome", "Chromium", "Microsoft Edge"];
const WINDOWS_APPS = ["Google/Chrome/Application/chrome.exe", "Microsoft/Edge/Application/msedge.exe"];
const WINDOWS_FOLDER_VARIABLES = ["PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA"];

/** The paths of the installed browsers, the preferred one first. If CHROME_PATH is set, it is the only one. */
export function findBrowsers(): string[] {
  const { CHROME_PATH, PATH = "" } = process.env;
  if (CHROME_PATH) {
    if (!existsSync(CHROME_PATH))
      throw new InputError(`CHROME_PATH is ${CHROME_PATH}, which does not exist.`);
    return [CHROME_PATH];
  }
  const windowsFolders = WINDOWS_FOLDER_VARIABLES.flatMap((name) => process.env[name] ?? []);
  return [
    ...COMMANDS.flatMap((command) => PATH.split(delimiter).map((folder) => join(folder, command))),
    ...MAC_APPS.map((app) => `/Applications/${app}.app/Contents/MacOS/${app}`),
    ...windowsFolders.flatMap((folder) => WINDOWS_APPS.map((app) => join(folder, app))),
  ].filter((path) => existsSync(path));
}

export function findBrowser(): string | undefined {
  return findBrowsers()[0];
}

function describeLaunchFailure(error: unknown): string {
  const message = getMessage(error);
  if (/XServer|X server|\$DISPLAY/.test(message))
    return "This machine has no screen to show it on. Record on one that has, and replay the file here with --inputs.";
  return /sandboxing failed|No usable sandbox/.test(message)
    ? "This machine does not allow the browser's sandbox. If you trust the page, set CHROME_NO_SANDBOX=1."
    : message.split("\n")[0];
}

/** Starts a browser, which is headless unless it is `visible`. Set `sandbox` for pages that are not our own. */
export async function launchBrowser(
  flags: string[] = [],
  { sandbox = false, visible = false } = {},
): Promise<Browser> {
  const executablePath = findBrowsers().find((path) => !visible || !/headless.shell/.test(path));
  if (!executablePath) throw new InputError(HOW_TO_GET_ONE);
  const { chromium } = await import("playwright-core");
  // Chromium's sandbox does not work for the root user, nor in some containers.
  const isRoot = process.getuid?.() === 0;
  const chromiumSandbox = sandbox && !isRoot && !process.env.CHROME_NO_SANDBOX;
  // SwiftShader renders WebGL in software, on a machine with no GPU.
  const args = ["--enable-unsafe-swiftshader", "--disable-quic", ...flags];
  try {
    return await chromium.launch({
      executablePath,
      chromiumSandbox,
      args,
      headless: !visible,
      handleSIGTERM: false,
    });
  } catch (error) {
    throw new InputError(`${executablePath} could not be started. ${describeLaunchFailure(error)}`);
  }
}
