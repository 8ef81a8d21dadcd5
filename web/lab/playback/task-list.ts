import { type ShouldPause, Task, type Work } from "../../sim/index.ts";

/** The work that a live run has in hand. Tasks run in order, and one may last for many of the real screen's frames. */
export class TaskList {
  /** True while a task is partly done, when the worlds may be in the middle of a step. */
  isPaused = false;
  readonly #tasks: Task[] = [];
  #increment: Task | undefined;

  get isEmpty(): boolean {
    return this.#tasks.length === 0;
  }

  add(work: Work): void {
    this.#tasks.push(new Task(work));
  }

  /** Adds an increment of the simulation, which a rewind makes pointless. The list must be empty. */
  addIncrement(work: Work): void {
    this.add(work);
    this.#increment = this.#tasks[0];
  }

  /** Drops the increment that is in progress, and returns true if there was one. */
  abandonIncrement(): boolean {
    if (this.isEmpty || this.#tasks[0] !== this.#increment) return false;
    this.#tasks.shift()?.abandon();
    return true;
  }

  /** Works on the first task. One that throws is dropped. */
  resume(shouldPause: ShouldPause): void {
    this.isPaused = false;
    try {
      this.isPaused = !this.#tasks[0].resume(shouldPause);
    } finally {
      if (!this.isPaused) this.#tasks.shift();
    }
  }
}
