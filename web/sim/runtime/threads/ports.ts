// A common interface to Node's worker threads and the browser's Web Workers.
import { browserThread } from "./browser-thread.ts";
import type { Port, Thread } from "./thread.ts";

/** Undefined in a browser. It is looked up at run time so that no bundler sees an import of a Node module. */
const workerThreads = globalThis.process?.getBuiltinModule?.("node:worker_threads");

/** Inside a worker, returns the port to the thread that started it. */
export function getParentPort(): Port {
  const parent = workerThreads?.parentPort;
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

/** Starts a thread from a script's source text. */
export function startThread(script: string): Thread {
  if (!workerThreads) {
    if (!scriptUrls.has(script))
      scriptUrls.set(script, URL.createObjectURL(new Blob([script], { type: "text/javascript" })));
    return browserThread(new Worker(scriptUrls.get(script) as string));
  }
  const worker = new workerThreads.Worker(script, { eval: true, execArgv: [] });
  return {
    post: (message) => worker.postMessage(message),
    listen: (listener) => worker.on("message", listener),
    onFailure: (listener) =>
      worker.on("error", (error) => listener(error.message)).on("exit", () => listener("it exited")),
    unref: () => worker.unref(),
    stop: () => void worker.terminate(),
  };
}

/** Returns why threads cannot share memory here, as a clause to follow "because", or undefined if they can. */
export function explainNoThreads(): string | undefined {
  if (typeof WebAssembly !== "object") return "WebAssembly is not available here";
  if (workerThreads || globalThis.crossOriginIsolated) return undefined;
  return "the page is not cross-origin isolated (it needs the COOP and COEP headers)";
}

/** Most scenes are limited by memory bandwidth, so further threads gain little. */
const MAX_AUTO_THREADS = 8;

/** The thread count for "auto". It is half of the logical processors, since two often share a core and drawing needs one. */
export function countAutoThreads(): number {
  if (explainNoThreads()) return 1;
  return Math.min(Math.max(Math.floor(navigator.hardwareConcurrency / 2), 1), MAX_AUTO_THREADS);
}
