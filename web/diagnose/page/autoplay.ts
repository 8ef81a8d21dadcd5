// Plays a game that it has never seen. It presses what looks like a start button, then moves and jumps, and tries other
// buttons whenever that stops reaching new code. It depends only on what it is shown, so every audit plays the same way.
import { hashRandom } from "../../util/random.ts";
import { MAX_SEARCH_SECONDS } from "../core/thresholds.ts";
import { type Control, type GamepadButton, nameControl, type Press } from "./presses.ts";
import type { ClickTarget, Device, Observation } from "./protocol.ts";
import { CHECKPOINTS_PER_SECOND } from "./recording.ts";

/** What the player knows at a checkpoint. */
export interface View extends Observation {
  /** How many of the user's own sites have run for the first time since the last checkpoint. */
  readonly newSites: number;
  readonly keyHints: readonly string[];
  readonly hasUnreachedLines: boolean;
}

/** Durations, in checkpoints. */
const TURNS = {
  /** It watches first, since a game may not be ready for input at once. */
  opening: 3,
  /** One move: a direction is held throughout, and an action is tapped at the start. */
  move: 3,
  /** After a click on a start button, for a transition. */
  afterStart: 2,
  /** Every run lasts this long, so that slow timers and speeds can be measured. */
  minRun: 5 * CHECKPOINTS_PER_SECOND,
  /** It stops after this long with nothing new, unless it has a reason to go on. */
  patience: 3 * CHECKPOINTS_PER_SECOND,
  /** The other displays replay this much after the last discovery, which is enough to measure it. */
  afterDiscovery: 3 * CHECKPOINTS_PER_SECOND,
  max: MAX_SEARCH_SECONDS * CHECKPOINTS_PER_SECOND,
};
/** This many new sites or groups of objects at once mean a new screen. Fewer may be only a handler or a hover effect. */
const NEW_SCREEN = 4;
/** Between two rounds of moves, it tries this many other things. */
const TRIES_PER_ROUND = 9;
/** A start button that is still there after this many clicks is only a label. */
const MAX_START_CLICKS = 3;
/** An input has paused the game if the lines at work fall from at least `from` to under `share` of that. */
const PAUSE = { from: 4, share: 0.3 };
/** A menu that is drawn in a way that shows no buttons is searched at these heights, down the middle of the stage. */
const MENU_HEIGHTS = [0.6, 0.55, 0.65, 0.45, 0.7, 0.4, 0.75, 0.8, 0.85, 0.35];

const START_LABEL =
  /\b(play|start|begin|new game|go|continue|easy|normal|single|1 ?p(layer)?|one player|ok|level 1|skip|retry|again|restart|resume)(?![a-z])/i;
/** These would leave the game, or do something that a test should not. */
const AVOIDED_LABEL =
  /pause|quit|exit|share|tweet|fullscreen|mute|sound|music|delete|remove|reset|buy|pay|purchase|sign|log ?(in|out)|submit|save|send|subscribe|donate|github|download/i;
/** They usually pause, restart, mute or quit. */
const AVOIDED_KEY = /^Key[PRMQ]$/;
const DIRECTIONS: { keys: [string, string]; button: GamepadButton; x: number; y: number }[] = [
  { keys: ["ArrowRight", "KeyD"], button: "Right", x: 0.7, y: 0.5 },
  { keys: ["ArrowUp", "KeyW"], button: "Up", x: 0.5, y: 0.35 },
  { keys: ["ArrowLeft", "KeyA"], button: "Left", x: 0.3, y: 0.5 },
  { keys: ["ArrowDown", "KeyS"], button: "Down", x: 0.5, y: 0.65 },
];
/** Clicks during play are scattered by this fraction of the stage, so that they do not always hit the same thing. */
const SCATTER = 0.1;
/** A click during play keeps this far from the centre of a button, in pixels. */
const BUTTON_RADIUS = 60;

/** Just after a checkpoint's frame, so that 30, 60 and 144 Hz all see an input for exactly the same time. */
const getInputTime = (turn: number): number =>
  (Math.floor((1000 * turn) / CHECKPOINTS_PER_SECOND) + 1) / 1000;
const pressKey = (key: string): Control => ({ type: "key", key });

/** Each step yields at a checkpoint, and is resumed at the next. */
type Steps<Result = void> = Generator<void, Result, void>;

export class Autoplayer {
  readonly #steps = this.#play();
  readonly #tried = new Set<string>();
  readonly #startClicks = new Map<string, number>();
  /** How often each control has seemed to pause the game. */
  readonly #pauses = new Map<string, number>();
  #view!: View;
  #presses: Press[] = [];
  #turn = 0;
  #moves = 0;
  #lastDiscovery = 0;
  /** New sites and new groups of objects so far. */
  #discoveries = 0;
  #hasTriedEverything = false;

  /** Call it at every checkpoint. It returns the presses that start now. */
  takeTurn(view: View): Press[] {
    const found = view.newSites + view.groups - (this.#view?.groups ?? 0);
    this.#view = view;
    this.#turn++;
    this.#discoveries += found;
    if (found > 0) this.#lastDiscovery = this.#turn;
    this.#presses = [];
    this.#steps.next();
    return this.#presses;
  }

  get isFinished(): boolean {
    const { devices, hasUnreachedLines } = this.#view;
    const isIdle = this.#turn >= TURNS.minRun && this.#turn - this.#lastDiscovery >= TURNS.patience;
    const hasMoreToTry = devices.length > 0 && !this.#hasTriedEverything;
    return this.#turn >= TURNS.max || (isIdle && !hasMoreToTry && !hasUnreachedLines);
  }

  /** How much of the run is worth replaying. */
  get usefulSeconds(): number {
    return (
      Math.min(Math.max(this.#lastDiscovery + TURNS.afterDiscovery, TURNS.minRun), this.#turn) /
      CHECKPOINTS_PER_SECOND
    );
  }

  *#play(): Steps {
    yield* this.#wait(TURNS.opening - 1);
    const hasStarted = yield* this.#pressStart();
    if (!hasStarted) yield* this.#tryEach(this.#listStartControls());
    for (;;) {
      const before = this.#discoveries;
      for (const _ of DIRECTIONS) {
        yield* this.#pressStart();
        yield* this.#move();
      }
      if (this.#discoveries - before >= NEW_SCREEN) continue;
      const untried = this.#listOtherControls().filter((control) => !this.#tried.has(nameControl(control)));
      const foundScreen = yield* this.#tryEach(untried.slice(0, TRIES_PER_ROUND));
      this.#hasTriedEverything = !foundScreen && untried.length <= TRIES_PER_ROUND;
      // A title screen may accept a key only once its intro is over.
      if (untried.length === 0) yield* this.#tryEach(this.#listStartControls());
    }
  }

  *#wait(turns: number): Steps {
    for (let i = 0; i < turns; i++) yield;
  }

  #hasDevice(device: Device): boolean {
    return this.#view.devices.includes(device);
  }

  #press(control: Control, turns = 1): void {
    // One pause may have been a coincidence, such as dying at that moment.
    if ((this.#pauses.get(nameControl(control)) ?? 0) > 1) return;
    const at = getInputTime(this.#turn);
    this.#presses.push({ ...control, at, hold: Number((getInputTime(this.#turn + turns) - at).toFixed(3)) });
  }

  /** A click, or a tap for a game that has only touch. */
  #pointAt(
    { x, y }: { x: number; y: number },
    type: "click" | "tap" | "move" = this.#hasDevice("mouse") || !this.#hasDevice("touch") ? "click" : "tap",
  ): Control {
    return { type, x: Math.round(x), y: Math.round(y) };
  }

  #onStage(x: number, y: number): { x: number; y: number } {
    const { left, top, width, height } = this.#view.stage;
    return { x: left + x * width, y: top + y * height };
  }

  /** Taps a control and waits for it to act. If that seems to pause the game, it taps it again. */
  *#tap(control: Control): Steps {
    const activeBefore = this.#view.activeLines;
    const discoveriesBefore = this.#discoveries;
    this.#press(control);
    yield* this.#wait(2);
    const hasStopped = activeBefore >= PAUSE.from && this.#view.activeLines < PAUSE.share * activeBefore;
    if (!hasStopped || this.#discoveries - discoveriesBefore >= 2 * NEW_SCREEN) return;
    this.#press(control);
    this.#pauses.set(nameControl(control), (this.#pauses.get(nameControl(control)) ?? 0) + 1);
    yield* this.#wait(2);
  }

  /** Tries controls one at a time, and returns true as soon as one leads to a new screen. */
  *#tryEach(controls: readonly Control[]): Steps<boolean> {
    for (const control of controls) {
      const before = this.#discoveries;
      this.#tried.add(nameControl(control));
      yield* this.#tap(control);
      if (this.#discoveries - before >= NEW_SCREEN) return true;
    }
    return false;
  }

  /** Clicks a button that says Play or the like, and returns true if there was one. */
  *#pressStart(): Steps<boolean> {
    const countClicks = ({ label }: ClickTarget): number => this.#startClicks.get(label) ?? 0;
    const toWords = (label: string): string => label.replace(/([a-z])([A-Z])|[-_]/g, "$1 $2");
    const [target] = this.#view.targets
      .filter(
        (each) =>
          START_LABEL.test(toWords(each.label)) &&
          !AVOIDED_LABEL.test(each.label) &&
          !/how to/i.test(each.label),
      )
      .filter((each) => countClicks(each) < MAX_START_CLICKS)
      .sort((a, b) => countClicks(a) - countClicks(b));
    if (!target) return false;
    const before = this.#discoveries;
    this.#press(this.#pointAt(target, target.isControl ? "click" : undefined));
    yield* this.#wait(1 + TURNS.afterStart);
    // A button that stays after it has started the game would only restart it.
    const staysAfterStart =
      this.#discoveries - before >= NEW_SCREEN &&
      this.#view.targets.some(({ label }) => label === target.label);
    this.#startClicks.set(target.label, staysAfterStart ? MAX_START_CLICKS : countClicks(target) + 1);
    return this.#discoveries > before;
  }

  #listStartControls(): Control[] {
    const centre = this.#onStage(0.5, 0.5);
    const controls: [Device, Control][] = [
      ["keyboard", pressKey("Space")],
      ["mouse", this.#pointAt(centre, "click")],
      ["keyboard", pressKey("Enter")],
      ["touch", this.#pointAt(centre, "tap")],
      ["gamepad", { type: "button", button: "A" }],
    ];
    return controls.flatMap(([device, control]) => (this.#hasDevice(device) ? control : []));
  }

  /** The keys that the code mentions, apart from the directions. */
  #listActionKeys(): string[] {
    const directions = DIRECTIONS.flatMap(({ keys }) => keys as string[]);
    return this.#view.keyHints.filter(
      (key) => !directions.includes(key) && !AVOIDED_KEY.test(key) && key !== "Space" && key !== "Enter",
    );
  }

  #listOtherControls(): Control[] {
    const centre = this.#onStage(0.5, 0.5);
    const getOffCentre = ({ x, y }: ClickTarget): number => Math.hypot(x - centre.x, y - centre.y);
    const targets = this.#view.targets
      .filter(({ label }) => !AVOIDED_LABEL.test(label))
      .sort((a, b) => Number(b.isControl) - Number(a.isControl) || getOffCentre(a) - getOffCentre(b));
    const canPoint = this.#hasDevice("mouse") || this.#hasDevice("touch");
    // Z and X are the usual action keys of games whose code cannot be read.
    const keys = this.#view.keyHints.length > 0 ? this.#listActionKeys() : ["KeyZ", "KeyX"];
    // A game in which lines are busy is being played, and blind clicks would only disturb it.
    const searchesMenu = canPoint && this.#view.activeLines < 2 * PAUSE.from;
    return [
      ...(this.#hasDevice("keyboard") ? ["Enter", ...keys].map(pressKey) : []),
      ...targets
        .slice(0, TRIES_PER_ROUND)
        .map((target) => this.#pointAt(target, target.isControl ? "click" : undefined)),
      ...(searchesMenu ? MENU_HEIGHTS.map((y) => this.#pointAt(this.#onStage(0.5, y))) : []),
      ...(this.#hasDevice("gamepad") ? [{ type: "button", button: "Start" } as const] : []),
    ];
  }

  /** Holds the next direction, and taps an action, on every device that the game reads. */
  *#move(): Steps {
    const move = this.#moves++;
    const { keys, button, x, y } = DIRECTIONS[move % DIRECTIONS.length];
    // The first is held for long enough to reach full speed, and for the key to repeat.
    const turns = move === 0 ? 2 * TURNS.move : TURNS.move;
    if (this.#hasDevice("keyboard")) {
      const hinted = keys.filter((key) => this.#view.keyHints.includes(key));
      for (const key of hinted.length > 0 ? hinted : keys) this.#press(pressKey(key), turns);
      const actions = this.#listActionKeys().filter((key) => /^(Key[XZCJKFE]|Shift|Control)/.test(key));
      if (actions.length > 0) this.#press(pressKey(actions[move % actions.length]), turns - 1);
      this.#press(pressKey("Space"), move % 2 === 0 ? 1 : 2);
    } else if (this.#hasDevice("gamepad")) {
      this.#press({ type: "button", button }, turns);
      this.#press({ type: "button", button: "A" });
    }
    if (this.#hasDevice("mouse") || this.#hasDevice("touch")) {
      const scatter = (axis: number): number => SCATTER * (hashRandom(move, 0, axis) - 0.5);
      const point = this.#onStage(x + scatter(0), y + scatter(1));
      const isOnButton = this.#view.targets.some(
        (target) => target.isControl && Math.hypot(target.x - point.x, target.y - point.y) < BUTTON_RADIUS,
      );
      // With a keyboard too, every other move only aims, since a click and Space often do the same thing.
      const onlyAims =
        this.#hasDevice("mouse") && (isOnButton || (this.#hasDevice("keyboard") && move % 2 === 1));
      this.#press(this.#pointAt(point, onlyAims ? "move" : undefined));
    }
    yield* this.#wait(turns);
  }
}
