import type { MachineInfo } from "../../benchmark/index.ts";

/** The order matters, because Edge's user agent also names Chrome. Safari gives its version as "Version". */
const BROWSER_PATTERNS: readonly [name: string, version: RegExp][] = [
  ["Firefox", /Firefox\/(\d+)/],
  ["Edge", /Edg\/(\d+)/],
  ["Chrome", /Chrome\/(\d+)/],
  ["Safari", /Version\/(\d+)/],
];

/** For example, "Chrome 156". An unknown browser is described by its whole user agent. */
function describeBrowser(userAgent: string): string {
  for (const [name, pattern] of BROWSER_PATTERNS) {
    const match = pattern.exec(userAgent);
    if (match) return `${name} ${match[1]}`;
  }
  return userAgent;
}

export function getBrowserInfo(): MachineInfo {
  return {
    engine: describeBrowser(navigator.userAgent),
    // Browsers do not reveal the processor's model, so the platform stands in for it.
    cpu: navigator.platform,
    cores: navigator.hardwareConcurrency,
  };
}
