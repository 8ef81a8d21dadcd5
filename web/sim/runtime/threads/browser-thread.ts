// index.ts does not export this, because its `Worker` would make our declarations depend on the DOM library.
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
    unref() {},
    stop: () => worker.terminate(),
  };
}
