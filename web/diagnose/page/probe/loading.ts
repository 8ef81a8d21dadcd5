// Virtual time stands still while the page waits for something, so loading takes no time in any run.
import { realSetTimeout } from "./clock.ts";
import { afterCalls, afterSetting } from "./patch.ts";
import { share } from "./shared.ts";

/** How long to wait, in real milliseconds. What takes longer is a stream, or will never come. */
const TIMEOUT_MS = {
  request: 8000,
  script: 3000,
  /** A browser may decide not to load a sound until it is played, and a worker may never answer. */
  optional: 1000,
  /** An image from the cache is complete at once, but its event comes a moment later. */
  cachedImage: 50,
};

const pending = share("pending", () => new Set<Promise<unknown>>());
const { port1, port2 } = new MessageChannel();
const { addEventListener } = EventTarget.prototype;

function pauseFor(work: Promise<unknown>, timeoutMs = TIMEOUT_MS.request): void {
  // The main page's timer is used, because an iframe's would never fire if the iframe were removed.
  const waiting: Promise<unknown> = new Promise((resolve) => {
    work.then(resolve, resolve);
    mainSetTimeout(resolve, timeoutMs);
  }).then(() => pending.delete(waiting));
  pending.add(waiting);
}
const mainSetTimeout = share("setTimeout", () => realSetTimeout);

function waitForEvent(target: EventTarget, types: string): Promise<unknown> {
  return new Promise((resolve) => {
    for (const type of types.split(" ")) addEventListener.call(target, type, resolve, { once: true });
  });
}

/** Lets promises and posted messages run. */
function yieldToPage(): Promise<unknown> {
  return new Promise((resolve) => {
    port1.onmessage = resolve;
    port2.postMessage(0);
  });
}

/** Waits until nothing is loading. */
export async function settle(): Promise<void> {
  await yieldToPage();
  while (pending.size > 0) {
    await Promise.all(pending);
    await yieldToPage();
  }
}

/** For an element that has just been given a source, or been added to the document. */
export function pauseForElement(element: Node): void {
  if (element instanceof HTMLImageElement) {
    if (element.src && element.loading !== "lazy")
      pauseFor(
        waitForEvent(element, "load error"),
        element.complete ? TIMEOUT_MS.cachedImage : TIMEOUT_MS.request,
      );
  } else if (element instanceof HTMLMediaElement) {
    if (element.src && element.preload !== "none" && element.readyState < element.HAVE_ENOUGH_DATA)
      pauseFor(waitForEvent(element, "canplaythrough error"), TIMEOUT_MS.optional);
  } else if (element instanceof HTMLScriptElement || element instanceof HTMLIFrameElement) {
    if (element.src && document.readyState === "complete")
      pauseFor(waitForEvent(element, "load error"), TIMEOUT_MS.script);
  }
}

/** A worker is waited for until it once fails to answer. */
function watchWorkers(): void {
  const silent = new WeakSet<Worker>();
  function expectAnswer(worker: Worker): Promise<unknown> {
    const answer = waitForEvent(worker, "message error");
    pauseFor(answer, TIMEOUT_MS.optional);
    return answer;
  }
  afterCalls(Worker.prototype, "postMessage", (worker) => {
    if (silent.has(worker)) return;
    silent.add(worker);
    expectAnswer(worker).then(() => silent.delete(worker));
  });
  window.Worker = new Proxy(Worker, {
    construct(RealWorker, args, newTarget) {
      const worker = Reflect.construct(RealWorker, args, newTarget);
      expectAnswer(worker);
      return worker;
    },
  });
}

export function watchLoading(): void {
  const asyncMethods: [object | undefined, string][] = [
    [window, "fetch createImageBitmap"],
    [Response.prototype, "json text arrayBuffer blob bytes"],
    [Blob.prototype, "text arrayBuffer bytes"],
    [ReadableStreamDefaultReader.prototype, "read"],
    [HTMLImageElement.prototype, "decode"],
    [BaseAudioContext.prototype, "decodeAudioData"],
    [OfflineAudioContext.prototype, "startRendering"],
    [WebAssembly, "compile instantiate compileStreaming instantiateStreaming"],
    [FontFace.prototype, "load"],
    [document.fonts, "load"],
  ];
  for (const [owner, names] of asyncMethods)
    afterCalls(owner, names, (_self, _args, work: Promise<unknown>) => pauseFor(work));
  afterCalls(
    window.ServiceWorkerContainer?.prototype,
    "register",
    (container, _args, work: Promise<unknown>) =>
      pauseFor(
        work.then(() => container.ready),
        TIMEOUT_MS.script,
      ),
  );
  afterCalls(
    XMLHttpRequest.prototype,
    "send",
    (request) => request.readyState < request.DONE && pauseFor(waitForEvent(request, "loadend")),
  );
  afterCalls(FileReader.prototype, "readAsText readAsDataURL readAsArrayBuffer", (reader) =>
    pauseFor(waitForEvent(reader, "loadend")),
  );
  afterCalls(IDBFactory.prototype, "open", (_self, _args, request: IDBRequest) =>
    pauseFor(waitForEvent(request, "success error blocked")),
  );
  afterCalls(IDBDatabase.prototype, "transaction", (_self, _args, work: IDBTransaction) =>
    pauseFor(waitForEvent(work, "complete abort")),
  );
  afterCalls(HTMLMediaElement.prototype, "load", pauseForElement);
  afterCalls(
    Element.prototype,
    "setAttribute",
    (element, [name]) => name === "src" && pauseForElement(element),
  );
  for (const { prototype } of [HTMLImageElement, HTMLMediaElement])
    afterSetting<Node>(prototype, "src", pauseForElement);
  window.Audio = new Proxy(Audio, {
    construct(RealAudio, args, newTarget) {
      const audio = Reflect.construct(RealAudio, args, newTarget);
      // A game seldom waits for a sound that it creates during play.
      if (document.readyState !== "complete") pauseForElement(audio);
      return audio;
    },
  });
  watchWorkers();
}
