/** Gets from a ticket to a connection that has the first state, for the first time or after a drop. */

import { Disconnect } from "./api.js";
import { Code, Connection } from "./connection.js";
import { abortable } from "./net/dial.js";
import type { Socket } from "./net/socket.js";
import type { Setup } from "./session.js";

/** Times in milliseconds. */
enum Ms {
  Upkeep = 25,
  DialTimeout = 10_000,
  FirstWait = 250,
  LongestWait = 2000,
}

/** Gets a socket admitted with a ticket, or with a new one that it asks for. */
export type Dialer = (ticket: string | undefined, signal: AbortSignal) => Promise<Socket>;

/** Runs something with a signal that also aborts, as timed out, after some milliseconds. */
async function within<T>(time: number, outer: AbortSignal | undefined, run: (signal: AbortSignal) => Promise<T>): Promise<T> {
  outer?.throwIfAborted();
  const inner = new AbortController();
  const abort = (): void => inner.abort(outer?.reason);
  const timer = setTimeout(() => inner.abort(new Disconnect(Code.TimedOut, "the server did not answer")), time);
  outer?.addEventListener("abort", abort);
  try {
    return await run(inner.signal);
  } finally {
    clearTimeout(timer);
    outer?.removeEventListener("abort", abort);
  }
}

/** `welcomed` hears the new pass as soon as there is one, since the old one stops working then. */
export async function join(
  dial: Dialer,
  ticket: string | undefined,
  setup: Setup,
  signal: AbortSignal | undefined,
  welcomed?: (pass: string) => void,
): Promise<Connection> {
  const connection = new Connection(await within(Ms.DialTimeout, signal, (signal) => dial(ticket, signal)), setup);
  const upkeep = (): void => {
    connection.upkeep(setup.now());
    connection.onNews();
  };
  const timer = setInterval(upkeep, Ms.Upkeep);
  void connection.finished.then(() => clearInterval(timer));
  const joined = new Promise<void>((resolve, reject) => {
    connection.onNews = (): void => {
      const { session, ended } = connection;
      if (session) welcomed?.(session.welcome.pass);
      if (ended) reject(ended);
      else if (session?.joined) resolve();
    };
  });
  upkeep();
  try {
    await (signal ? abortable(joined, signal) : joined);
  } catch (error) {
    connection.close(new Disconnect(Code.Left));
    throw error;
  }
  return connection;
}

/** Tries the pass until it works, is refused, or `time` milliseconds have passed. */
export function resume(
  dial: Dialer,
  firstPass: string,
  setup: Setup,
  time: number,
  atOnce: boolean,
  outer: AbortSignal,
): Promise<Connection> {
  let pass = firstPass;
  return within(time, outer, async (signal) => {
    for (let wait = atOnce ? 0 : Ms.FirstWait; ; wait = Math.min(2 * wait || Ms.FirstWait, Ms.LongestWait)) {
      if (wait) await new Promise((resolve) => setTimeout(resolve, wait));
      try {
        return await join(dial, pass, setup, signal, (newer) => {
          pass = newer;
        });
      } catch (error) {
        signal.throwIfAborted();
        if (error instanceof Disconnect && error.code !== Code.TimedOut) throw error;
      }
    }
  });
}
