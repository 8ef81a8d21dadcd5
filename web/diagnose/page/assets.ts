// Time stands still while the page waits for something, so loading takes as long in every run: none.
import { real } from "./clock.ts";
import { after, afterSetting } from "./patch.ts";

/** What has not come by then is taken to be a stream, or never coming. */
const PATIENCE_MS = 8000;
const BRIEF_MS = 1000;

const pending = new Set<Promise<unknown>>();
const { port1, port2 } = new MessageChannel();
const listen = EventTarget.prototype.addEventListener;

function awaited(work: Promise<unknown>, patienceMs = PATIENCE_MS): void {
  const waiting: Promise<unknown> = new Promise((done) => {
    work.then(done, done);
    real.setTimeout(done, patienceMs);
  }).then(() => pending.delete(waiting));
  pending.add(waiting);
}

function eventOn(target: EventTarget, types: string): Promise<unknown> {
  return new Promise((done) => {
    for (const type of types.split(" ")) listen.call(target, type, done, { once: true });
  });
}

/** Lets promises and posted messages run. */
function nextTask(): Promise<unknown> {
  return new Promise((done) => {
    port1.onmessage = done;
    port2.postMessage(0);
  });
}

export async function settle(): Promise<void> {
  await nextTask();
  while (pending.size > 0) {
    await Promise.all(pending);
    await nextTask();
  }
}

/** For an element that has just been given an address, or put in the document. */
export function awaitElement(element: Node): void {
  if (element instanceof HTMLImageElement) {
    // One that is to hand already is complete at once, and its event follows.
    if (element.src && element.loading !== "lazy")
      awaited(eventOn(element, "load error"), element.complete ? 50 : PATIENCE_MS);
  } else if (element instanceof HTMLMediaElement) {
    if (element.src && element.preload !== "none" && element.readyState < 4)
      awaited(eventOn(element, "canplaythrough error"), BRIEF_MS);
  } else if (element instanceof HTMLScriptElement && element.src && document.readyState === "complete") {
    awaited(eventOn(element, "load error"), 3 * BRIEF_MS);
  }
}

/** A worker is waited for until it once fails to answer. */
function watchWorkers(): void {
  const silent = new WeakSet<Worker>();
  function expectAnswer(worker: Worker, patienceMs: number): Promise<unknown> {
    const answer = eventOn(worker, "message error");
    awaited(answer, patienceMs);
    return answer;
  }
  after(Worker.prototype, "postMessage", (worker) => {
    if (silent.has(worker)) return;
    silent.add(worker);
    expectAnswer(worker, BRIEF_MS).then(() => silent.delete(worker));
  });
  window.Worker = new Proxy(Worker, {
    construct(RealWorker, args, target) {
      const worker = Reflect.construct(RealWorker, args, target);
      expectAnswer(worker, BRIEF_MS / 2);
      return worker;
    },
  });
}

export function watchAssets(): void {
  const promising: [object | undefined, string][] = [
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
  for (const [owner, names] of promising)
    after(owner, names, (_self, _args, work: Promise<unknown>) => awaited(work));
  after(
    XMLHttpRequest.prototype,
    "send",
    (request) => request.readyState < 4 && awaited(eventOn(request, "loadend")),
  );
  after(FileReader.prototype, "readAsText readAsDataURL readAsArrayBuffer", (reader) =>
    awaited(eventOn(reader, "loadend")),
  );
  after(IDBFactory.prototype, "open", (_self, _args, request: IDBRequest) =>
    awaited(eventOn(request, "success error blocked")),
  );
  after(IDBDatabase.prototype, "transaction", (_self, _args, work: IDBTransaction) =>
    awaited(eventOn(work, "complete abort")),
  );
  after(HTMLMediaElement.prototype, "load", awaitElement);
  after(Element.prototype, "setAttribute", (element, [name]) => name === "src" && awaitElement(element));
  for (const { prototype } of [HTMLImageElement, HTMLMediaElement])
    afterSetting<Node>(prototype, "src", awaitElement);
  window.Audio = new Proxy(Audio, {
    construct(RealAudio, args, target) {
      const audio = Reflect.construct(RealAudio, args, target);
      // A sound that is made in play is seldom waited for.
      if (document.readyState !== "complete") awaitElement(audio);
      return audio;
    },
  });
  watchWorkers();
}
