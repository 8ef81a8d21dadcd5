/** One application's frame times, read from a profiler's log. */
export interface Capture {
  /** The tool that wrote the log, such as "presentmon", or "list" for plain numbers. */
  format: string;
  /** The application's name or process ID, if the log gives one. */
  process?: string;
  /** Each frame time, in milliseconds. */
  frameMs: number[];
  /** A sentence for the user about each thing that the reader guessed or skipped. */
  notes: string[];
}
