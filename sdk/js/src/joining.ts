/** Gets a connection that has the first state, for the first time or after a drop or a move. */

import { Disconnect } from "./api.js";
import { Code } from "./code.js";
import { Connection } from "./connection.js";
import type { Dialer } from "./net/locate.js";
import { abortable, pause, within } from "./net/waiting.js";
import type { Setup } from "./session.js";

/** Times in milliseconds. */
enum Ms {
  Upkeep = 25,
  DialTimeout = 10_000,
  FirstWait = 250,
  LongestWait = 1000,
}

export enum Patience {
  /** The least time that a client looks for a room that has moved, in milliseconds. */
  Move = 30_000,
}

async function attempt(dial: Dialer, setup: Setup, signal: AbortSignal | undefined): Promise<Connection> {
  const connection = new Connection(await within(Ms.DialTimeout, signal, dial), setup);
  const upkeep = (): void => {
    connection.upkeep(setup.now());
    connection.onNews();
  };
  const timer = setInterval(upkeep, Ms.Upkeep);
  void connection.finished.then(() => clearInterval(timer));
  const joined = new Promise<void>((resolve, reject) => {
    connection.onNews = (): void => {
      if (connection.ended) reject(connection.ended);
      else if (connection.session?.joined) resolve();
    };
  });
  upkeep();
  await abortable(joined, signal).catch((error) => {
    connection.close(new Disconnect(Code.Left));
    throw error;
  });
  return connection;
}

/** Connects. Once there is a pass, it tries until that works, is refused, or `time` milliseconds have passed. */
export async function join(dial: Dialer, setup: Setup, time: number, signal?: AbortSignal, atOnce = true): Promise<Connection> {
  const deadline = setup.now() + time;
  for (let wait = atOnce ? 0 : Ms.FirstWait; ; wait = Math.min(2 * wait || Ms.FirstWait, Ms.LongestWait)) {
    if (wait) await pause(wait);
    try {
      return await attempt(dial, setup, signal);
    } catch (error) {
      signal?.throwIfAborted();
      if (!setup.pass || (error instanceof Disconnect && error.code !== Code.TimedOut && error.code !== Code.Moved)) throw error;
      if (setup.now() > deadline) throw new Disconnect(Code.TimedOut, "the server did not answer");
    }
  }
}
