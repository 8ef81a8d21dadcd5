// A same-origin iframe runs its own copy of the probe, which uses the main page's clock and records.

const SHARED = Symbol.for("timestep-lab");

function canReachMainPage(): boolean {
  try {
    return !!top?.document;
  } catch {
    return false;
  }
}

/** It is false in an iframe from another origin, which runs in real time and is not recorded. */
export const isRecorded = canReachMainPage();
export const isMainPage = window === top;

const host = (isRecorded ? top : window) as unknown as Record<symbol, Record<string, unknown>>;
host[SHARED] ??= {};

/** The one value of this name for the page and all its iframes. */
export function share<Value>(name: string, create: () => Value): Value {
  host[SHARED][name] ??= create();
  return host[SHARED][name] as Value;
}

/** A brief run takes only snapshots. */
export const run = share("run", () => ({ isBrief: false }));

/** An element's box in the main page's window. */
export function getWindowBox(element: Element): DOMRect {
  const box = element.getBoundingClientRect();
  const frame = element.ownerDocument.defaultView?.frameElement;
  if (!frame) return box;
  const { left, top } = getWindowBox(frame);
  return new DOMRect(
    box.left + left + frame.clientLeft,
    box.top + top + frame.clientTop,
    box.width,
    box.height,
  );
}
