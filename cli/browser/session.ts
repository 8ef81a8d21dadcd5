// A served page and a browser to play it in.
import type { Browser } from "playwright-core";
import type { Settings } from "../../web/diagnose/page/options.ts";
import { createGatherer, type PageGatherer } from "./gatherer.ts";
import { launchBrowser } from "./launch.ts";
import { startOfflineProxy } from "./offline.ts";
import { openSite, type Site } from "./site.ts";
import type { TabSource } from "./tab.ts";
import { Watchdog } from "./watchdog.ts";

/** A game may wait for its audio to start. */
const COMMON_FLAGS = ["--autoplay-policy=no-user-gesture-required", "--disable-smooth-scrolling"];
/** On a machine with no GPU, compositing through an emulated one would be most of the work. */
const HEADLESS_FLAGS = ["--disable-gpu-compositing"];

/** It can be audited any number of times. */
export interface AuditSession extends TabSource {
  readonly site: Site;
  close(): Promise<void>;
}

/** A `browser` that is given is left open. One that is started has a window if it is `visible`. */
export async function openSession(
  target: string,
  { root, offline, browser: given }: Pick<Settings, "root" | "offline" | "browser">,
  { visible = false } = {},
): Promise<AuditSession> {
  const site = await openSite(target, root);
  const proxy = offline ? await startOfflineProxy(site.url) : undefined;
  function closeServers(): void {
    proxy?.close();
    site.close();
  }
  try {
    const flags = [...COMMON_FLAGS, ...(visible ? [] : HEADLESS_FLAGS), ...(proxy?.flags ?? [])];
    const browser =
      (given as Browser | undefined) ?? (await launchBrowser(flags, { sandbox: true, visible }));
    const watchdog = new Watchdog(browser);
    return {
      browser,
      watchdog,
      proxy: given && proxy?.settings,
      site,
      close: () => (given ? watchdog.close() : browser.close()).finally(closeServers),
    };
  } catch (error) {
    closeServers();
    throw error;
  }
}

/** `screenshots` is for the HTML report. It makes the runs slower. */
export function createSessionGatherer(
  { browser, watchdog, proxy, site }: AuditSession,
  { ignore, onProgress, playsItself }: Settings,
  screenshots = false,
): PageGatherer {
  return createGatherer(
    {
      browser,
      watchdog,
      proxy,
      url: site.url,
      ignore,
      takesScreenshots: screenshots,
      blocksWrites: playsItself,
    },
    site.root === undefined,
    onProgress,
  );
}
