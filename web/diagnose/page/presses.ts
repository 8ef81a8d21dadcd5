// The inputs of a run, and the events that they become.

/** Their indices in the standard gamepad layout. */
export const GAMEPAD_BUTTONS = { A: 0, B: 1, X: 2, Y: 3, Start: 9, Up: 12, Down: 13, Left: 14, Right: 15 };
export type GamepadButton = keyof typeof GAMEPAD_BUTTONS;

/** Each type is also the name of its flag. */
export type Control =
  | { readonly type: "key"; readonly key: string }
  | { readonly type: "click" | "move" | "tap"; readonly x: number; readonly y: number }
  | { readonly type: "click" | "move" | "tap"; readonly selector: string }
  | { readonly type: "button"; readonly button: GamepadButton };

/** A control that goes down at `at` and stays down for `hold`, both in seconds. */
export type Press = Control & { readonly at: number; readonly hold: number };

export interface InputEvent {
  readonly control: Control;
  readonly at: number;
  readonly isDown: boolean;
}

/** The usual keyboard settings: a held key repeats after half a second, 30 times a second. */
const KEY_REPEAT = { delay: 0.5, interval: 1 / 30 };

export function listEvents(press: Press): InputEvent[] {
  const { at, hold } = press;
  const downTimes = [at];
  // Only a later moment counts, so that a hold of exactly half a second has no repeat.
  if (press.type === "key")
    for (let after = KEY_REPEAT.delay; after < hold - 1e-6; after += KEY_REPEAT.interval)
      downTimes.push(at + after);
  const events = downTimes.map((time) => ({ control: press, at: time, isDown: true }));
  return press.type === "move" ? events : [...events, { control: press, at: at + hold, isDown: false }];
}

export function nameControl(control: Control): string {
  if (control.type === "key") return control.key;
  if ("selector" in control) return control.selector;
  return control.type === "button" ? control.button : `${control.x},${control.y}`;
}

/** A press as a flag's value, such as `Space@0.5+0.1`. */
export function formatPressValue(press: Press): string {
  return `${nameControl(press)}@${press.at}${press.type === "move" ? "" : `+${press.hold}`}`;
}

/** The flag that repeats a press, such as `--key Space@0.5+0.1`. A selector is quoted for a shell. */
export function formatPress(press: Press): string {
  const value = formatPressValue(press);
  return `--${press.type} ${"selector" in press ? `'${value.replaceAll("'", "'\\''")}'` : value}`;
}
