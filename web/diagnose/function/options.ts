import type { DisplayChoice } from "../../displays/spec.ts";

/**
 * The options of `checkFrameRate`. All are optional.
 *
 * @example
 * const options: CheckOptions<string> = { seconds: 5, displays: [30, 240], inputs: [[0.5, "jump"]] };
 */
export interface CheckOptions<Event = unknown> {
  /** The game time to run for, in seconds, from 0.1 to 600. The default is 2, or longer if something starts later. */
  seconds?: number;
  /**
   * Up to eight displays: frame rates in fps, text such as `"60,hitch=500@1"`, or recorded frame times. A single
   * one is compared with 60 fps (or 60 with 144). The default is 30, 60, 144 and `"60,jitter=6"`.
   */
  displays?: (string | number | DisplayChoice)[];
  /** The largest difference that counts as `close`, as a fraction of a value's range. The default is 0.01. */
  tolerance?: number;
  /** Passes dt and time in milliseconds, as Phaser and Matter.js do. The default is seconds. */
  milliseconds?: boolean;
  /** Events for the subject's `input`. Each is delivered before the first frame that ends after its time, in seconds. */
  inputs?: readonly (readonly [time: number, event: Event])[];
  /** Called regularly with an estimate of the progress, from 0 to 1. */
  onProgress?: (done: number) => void;
}

/** The options that a module may export. */
export const OPTION_NAMES = ["seconds", "displays", "tolerance", "milliseconds", "inputs"];
