export interface Port {
  post(message: unknown): void;
  listen(listener: (message: unknown) => void): void;
}

export interface Thread extends Port {
  /** Called when the thread throws, cannot load or ends by itself. */
  onFailure(listener: (cause: string) => void): void;
  /** Lets a Node process end while the thread lives. */
  release(): void;
  stop(): void;
}
