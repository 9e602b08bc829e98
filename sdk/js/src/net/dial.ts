/** Chooses a transport and is admitted on it. */

import { Disconnect, type Transport } from "../api.js";
import { fromText } from "../wire/bits.js";
import type { Candidate, Socket } from "./socket.js";
import { openWebSocket, type WebSocketClass } from "./websocket.js";
import { openWebTransport } from "./webtransport.js";

/** How long WebTransport has to itself, in milliseconds. */
const headStart = 1000;

/** By verdict, the reason and the detail. */
const refusals: Record<number, [number, string]> = {
  1: [8, "the server speaks another version"],
  2: [7, "the ticket has expired, or is from before the server started"],
  3: [7, "the ticket has been used"],
  4: [7, "the ticket is not valid for this server"],
  5: [6, "the server is full"],
};

export interface Route {
  /** The server's HTTP address, ending in a slash. */
  base: URL;
  transport: Transport | undefined;
  WebSocket: WebSocketClass | undefined;
}

/** Throws if no transport that the route allows exists here. */
export function checkRoute({ transport, WebSocket }: Route): void {
  if (typeof WebTransport === "function" && (transport ?? "webtransport") === "webtransport") return;
  if ((transport ?? "websocket") !== "websocket") throw new Error(`there is no transport "${transport}" here`);
  if (!WebSocket) throw new Error("there is no WebSocket here: use Node 22, --experimental-websocket or the WebSocket option");
}

/** Settles as `promise` does, or rejects on an abort. */
export function abortable<T>(promise: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    promise.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

async function open({ base, transport, WebSocket }: Route, signal: AbortSignal): Promise<Candidate> {
  const race = new AbortController();
  const attempts: Promise<Candidate>[] = [];
  let timer: ReturnType<typeof setTimeout> | undefined;
  let turn: Promise<unknown> = Promise.resolve();
  if (transport !== "websocket" && typeof WebTransport === "function") {
    const attempt = openWebTransport(base, race.signal);
    attempts.push(attempt);
    turn = new Promise((resolve) => {
      timer = setTimeout(resolve, headStart);
      attempt.catch(resolve);
    });
  }
  if (transport !== "webtransport" && WebSocket) {
    attempts.push(
      turn.then(() => {
        race.signal.throwIfAborted();
        return openWebSocket(base, WebSocket, race.signal);
      }),
    );
  }

  let winner: Candidate | undefined;
  try {
    winner = await abortable(Promise.any(attempts), signal);
    return winner;
  } catch (error) {
    throw error instanceof AggregateError ? error.errors.at(-1) : error;
  } finally {
    clearTimeout(timer);
    race.abort();
    for (const attempt of attempts) attempt.then((other) => other === winner || other.close(false)).catch(() => {});
  }
}

/** Gives a socket that the server has admitted. A refusal is a Disconnect. */
export async function dial(route: Route, ticket: string, signal: AbortSignal): Promise<Socket> {
  const candidate = await open(route, signal);
  try {
    const verdict = await abortable(candidate.hello(fromText(ticket)), signal);
    if (verdict) throw new Disconnect(...(refusals[verdict] ?? [7, `the server refused the ticket with verdict ${verdict}`]));
    return candidate;
  } catch (error) {
    candidate.close(false);
    throw error;
  }
}
