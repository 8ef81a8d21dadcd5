// Not in the folder's index: its `Worker` would make the package's declarations need the DOM's.
import type { Thread } from "./thread.ts";

export function browserThread(worker: Worker): Thread {
  return {
    post: (message) => worker.postMessage(message),
    listen: (listener) => worker.addEventListener("message", ({ data }) => listener(data)),
    onFailure: (listener) =>
      worker.addEventListener("error", (event) => {
        event.preventDefault();
        listener(event.message || "its script could not be loaded");
      }),
    release() {},
    stop: () => worker.terminate(),
  };
}
