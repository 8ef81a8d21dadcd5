// Finds and starts an installed Chrome, Chromium or Edge.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { Browser } from "playwright-core";
import { getMessage, InputError } from "../../web/util/text/index.ts";

export const HOW_TO_GET_ONE =
  "No Chrome, Chromium or Edge was found. Install one (from google.com/chrome, or on Debian with apt-get install chromium), or set CHROME_PATH to where yours is.";

/** The installed browsers, the one to use first. */
export function findBrowsers(): string[] {
  const { CHROME_PATH, PATH = "", PROGRAMFILES, LOCALAPPDATA } = process.env;
  if (CHROME_PATH) {
    if (!existsSync(CHROME_PATH))
      throw new InputError(`CHROME_PATH is ${CHROME_PATH}, which does not exist.`);
    return [CHROME_PATH];
  }
  const commands = [
    // These open a page faster, having no toolbar to build for it.
    "chrome-headless-shell",
    "chromium-headless-shell",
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
  ].filter((path) => existsSync(path));
}

export const findBrowser = (): string | undefined => findBrowsers()[0];

/** `sandbox` is for pages that are not ours. Root cannot have it, and nor can some containers. */
export async function launchBrowser(flags: string[] = [], sandbox = false): Promise<Browser> {
  const executablePath = findBrowser();
  if (!executablePath) throw new InputError(HOW_TO_GET_ONE);
  const { chromium } = await import("playwright-core");
  const chromiumSandbox = sandbox && process.getuid?.() !== 0 && !process.env.CHROME_NO_SANDBOX;
  // Software WebGL is allowed, so that this works on a machine with no GPU.
  const args = ["--enable-unsafe-swiftshader", "--disable-quic", ...flags];
  return chromium.launch({ executablePath, chromiumSandbox, args }).catch((error) => {
    const cause = /sandboxing failed|No usable sandbox/.test(getMessage(error))
      ? "This machine does not allow its sandbox. For a page that you trust, set CHROME_NO_SANDBOX=1."
      : getMessage(error).split("\n")[0];
    throw new InputError(`${executablePath} would not start. ${cause}`);
  });
}
