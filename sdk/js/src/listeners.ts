/** The game's handlers, which outlast a connection. */

import type { Remove } from "./api.js";

type Handler = (...args: never[]) => void;

/** Shows an error that the game's own code threw, as an uncaught one would be, without ending anything. */
export function report(error: unknown): void {
  if (typeof reportError === "function") reportError(error);
  else console.error(error);
}

/** Handlers by key. They may add and remove handlers, and throw. */
export class Handlers<Key> {
  readonly #lists = new Map<Key, readonly { handle: Handler }[]>();

  add(key: Key, handle: Handler): Remove {
    const entry = { handle };
    this.#lists.set(key, [...(this.#lists.get(key) ?? []), entry]);
    return () => {
      const rest = this.#lists.get(key)?.filter((other) => other !== entry);
      if (rest?.length) this.#lists.set(key, rest);
      else this.#lists.delete(key);
    };
  }

  has(key: Key): boolean {
    return this.#lists.has(key);
  }

  emit(key: Key, ...args: unknown[]): void {
    for (const { handle } of this.#lists.get(key) ?? []) {
      try {
        handle(...(args as never[]));
      } catch (error) {
        report(error);
      }
    }
  }
}

export class Listeners {
  readonly hooks = new Handlers<string>();
  readonly changes = new Handlers<string>();
  readonly events = new Handlers<string>();
  readonly commands = new Handlers<number>();
}
