// One face for Node's worker threads and the browser's workers. Node's module is fetched at run
// time, so that no bundler sees an import of it.
import { browserThread } from "./browser-thread.ts";
import type { Port, Thread } from "./thread.ts";

const node = globalThis.process?.getBuiltinModule?.("node:worker_threads");

export function getParentPort(): Port {
  const parent = node?.parentPort;
  if (parent)
    return {
      post: (message) => parent.postMessage(message),
      listen: (listener) => parent.on("message", listener),
    };
  return {
    post: (message) => postMessage(message),
    listen: (listener) => addEventListener("message", ({ data }) => listener(data)),
  };
}

const scriptUrls = new Map<string, string>();

/** Starts a thread on a script's text. */
export function startThread(script: string): Thread {
  if (!node) {
    if (!scriptUrls.has(script))
      scriptUrls.set(script, URL.createObjectURL(new Blob([script], { type: "text/javascript" })));
    return browserThread(new Worker(scriptUrls.get(script) as string));
  }
  const worker = new node.Worker(script, { eval: true, execArgv: [] });
  return {
    post: (message) => worker.postMessage(message),
    listen: (listener) => worker.on("message", listener),
    onFailure: (listener) =>
      worker.on("error", (error) => listener(error.message)).on("exit", () => listener("it ended")),
    release: () => worker.unref(),
    stop: () => void worker.terminate(),
  };
}

/** Why threads cannot share memory here, if they cannot. */
export function explainNoThreads(): string | undefined {
  if (typeof WebAssembly !== "object") return "this engine has no WebAssembly";
  if (node || globalThis.crossOriginIsolated) return undefined;
  return "the page is not cross-origin isolated (it needs the COOP and COEP headers)";
}

const MOST_SPARE_THREADS = 8;

/** Half of the processors that a browser reports: often two share a core, and drawing needs one. */
export function countAutoThreads(): number {
  if (explainNoThreads()) return 1;
  return Math.min(Math.max(Math.floor(navigator.hardwareConcurrency / 2), 1), MOST_SPARE_THREADS);
}
