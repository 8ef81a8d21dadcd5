// Notes which devices the page listens to, and supplies the two that a desktop browser lacks: touch and a gamepad.
import type { Device } from "../protocol.ts";
import { clock } from "./clock.ts";
import { afterCalls, afterSetting, replaceMethods } from "./patch.ts";
import { share } from "./shared.ts";

const EVENTS: Record<Device, string> = {
  keyboard: "keydown keyup keypress",
  mouse: "click mousedown mouseup mousemove pointerdown pointerup pointermove",
  touch: "touchstart touchend",
  gamepad: "gamepadconnected",
};
const DEVICE_BY_EVENT = new Map(
  Object.entries(EVENTS).flatMap(([device, types]) =>
    types.split(" ").map((type) => [type, device as Device]),
  ),
);
/** In the standard layout, these buttons are the D-pad's up, down, left and right. */
const [UP, DOWN, LEFT, RIGHT] = [12, 13, 14, 15];
const GAMEPAD_BUTTONS = 17;

export const input = share("input", () => ({
  devices: new Set<Device>(),
  clickable: new WeakSet<EventTarget>(),
  /** It is undefined until the first press, which is when a browser reveals a gamepad. */
  gamepadButtons: undefined as Set<number> | undefined,
  touched: undefined as Element | undefined,
}));

function noteListener(target: EventTarget | undefined, type: string): void {
  const device = DEVICE_BY_EVENT.get(type);
  if (device) input.devices.add(device);
  if (target && /^(click|(mouse|pointer)(down|up))$/.test(type)) input.clickable.add(target);
}

function readGamepad(): object | null {
  const down = input.gamepadButtons;
  if (!down) return null;
  const readAxis = (negative: number, positive: number): number =>
    Number(down.has(positive)) - Number(down.has(negative));
  return {
    id: "Timestep Lab gamepad (STANDARD GAMEPAD)",
    index: 0,
    connected: true,
    mapping: "standard",
    timestamp: clock.timerMs,
    // The left stick follows the D-pad, since a game may read either.
    axes: [readAxis(LEFT, RIGHT), readAxis(UP, DOWN), 0, 0],
    buttons: Array.from({ length: GAMEPAD_BUTTONS }, (_, i) => ({
      pressed: down.has(i),
      touched: down.has(i),
      value: Number(down.has(i)),
    })),
  };
}

export function pressGamepad(isDown: boolean, button: number): void {
  const isNew = !input.gamepadButtons;
  input.gamepadButtons ??= new Set();
  if (isDown) input.gamepadButtons.add(button);
  else input.gamepadButtons.delete(button);
  if (isNew) dispatchEvent(Object.assign(new Event("gamepadconnected"), { gamepad: readGamepad() }));
}

/** Turning on touch emulation instead would make many games switch to their phone layout. */
export function touch(isDown: boolean, x: number, y: number): void {
  if (isDown) input.touched = document.elementFromPoint(x, y) ?? document.documentElement;
  const target = input.touched ?? document.documentElement;
  const point = { clientX: x, clientY: y, screenX: x, screenY: y };
  const common = { bubbles: true, cancelable: true, composed: true, view: window };
  target.dispatchEvent(
    new PointerEvent(isDown ? "pointerdown" : "pointerup", {
      ...common,
      ...point,
      pointerId: 1,
      pointerType: "touch",
      isPrimary: true,
      buttons: Number(isDown),
    }),
  );
  const finger = new Touch({ identifier: 0, target, ...point, pageX: x + scrollX, pageY: y + scrollY });
  const touches = isDown ? [finger] : [];
  target.dispatchEvent(
    new TouchEvent(isDown ? "touchstart" : "touchend", {
      ...common,
      touches,
      targetTouches: touches,
      changedTouches: [finger],
    }),
  );
}

/** The browser scrolls on its own schedule, which would move the page at a different moment in each run. */
function stopKeysFromScrolling(): void {
  function prevent(event: KeyboardEvent): void {
    const scrolls = event.type === "keypress" ? event.code === "Space" : /^(Arrow|Page)/.test(event.code);
    const isInField = event.target instanceof Element && event.target.matches("input, textarea, select");
    if (scrolls && !isInField) event.preventDefault();
  }
  // Adding the listener as the event sets out makes it the last, so the game never sees a prevented event.
  const { addEventListener: listen } = EventTarget.prototype;
  for (const type of ["keydown", "keypress"] as const)
    listen.call(
      window,
      type,
      () => {
        removeEventListener(type, prevent);
        listen.call(window, type, prevent as EventListener);
      },
      true,
    );
  // A button that kept the focus after a click would be pressed again by Space.
  listen.call(
    window,
    "click",
    ({ target }) =>
      target instanceof Element &&
      target.closest<HTMLElement>("button, a, [type=button], [type=submit]")?.blur(),
    true,
  );
}

/** Call it after the probe has added its own listeners, so that they are not counted. */
export function watchDevices(): void {
  stopKeysFromScrolling();
  afterCalls(EventTarget.prototype, "addEventListener", (target, [type]) =>
    noteListener(target, String(type)),
  );
  const handlers = `${EVENTS.keyboard} ${EVENTS.mouse}`.replace(/\w+/g, "on$&");
  for (const owner of [window, Document.prototype, HTMLElement.prototype])
    afterSetting<EventTarget>(owner, handlers, (target, name) =>
      noteListener(target, name.slice("on".length)),
    );
  replaceMethods(Navigator.prototype, "getGamepads", () => {
    input.devices.add("gamepad");
    return [readGamepad(), null, null, null];
  });
}
