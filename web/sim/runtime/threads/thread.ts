/** One end of the message channel between two threads. */
export interface Port {
  post(message: unknown): void;
  listen(listener: (message: unknown) => void): void;
}

/** A worker, in Node or in a browser. */
export interface Thread extends Port {
  /** The listener is called if the thread throws, fails to load or exits. */
  onFailure(listener: (cause: string) => void): void;
  /** Lets a Node process exit while the thread is still running. */
  unref(): void;
  stop(): void;
}
