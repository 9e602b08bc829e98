/** Chooses a transport and is admitted on it. */

import { Disconnect, type Transport } from "../api.js";
import { Code } from "../code.js";
import { fromText } from "../wire/bits.js";
import type { Candidate, Socket } from "./socket.js";
import { pause } from "./waiting.js";
import { startWebSocket, type WebSocketClass } from "./websocket.js";
import { startWebTransport } from "./webtransport.js";

enum Ms {
  /** How long WebTransport has to itself. */
  HeadStart = 1000,
}

/** By verdict, the reason and the detail. Any other is as 4. */
const refusals: Record<number, [number, string]> = {
  1: [Code.Incompatible, "the server speaks another version"],
  2: [Code.Refused, "the ticket has expired, or is from before the server started"],
  3: [Code.Refused, "the ticket has been used"],
  5: [Code.Full, "the server is full"],
  6: [Code.Refused, "the room is not on this server"],
};

/** The classes of those that may be used. */
export interface Transports {
  WebTransport?: typeof WebTransport | false;
  WebSocket?: WebSocketClass | false;
}

/** Gives the transports that exist here, or only the one that is wanted. It throws if that leaves none. */
export function chooseTransports(wanted: Transport | undefined, Class: WebSocketClass | undefined): Transports {
  const WebTransport = (wanted ?? "webtransport") === "webtransport" && globalThis.WebTransport;
  const WebSocket = (wanted ?? "websocket") === "websocket" && Class;
  if (WebTransport || WebSocket) return { WebTransport, WebSocket };
  throw new Error(
    WebSocket === false
      ? `there is no transport "${wanted}" here`
      : "there is no WebSocket here: use Node 22, --experimental-websocket or the WebSocket option",
  );
}

/**
 * Gives a socket that the server has admitted. A refusal is a Disconnect.
 * Every other socket closes when the signal aborts, which the caller must see to in the end.
 */
export async function dial(
  base: string,
  { WebTransport, WebSocket }: Transports,
  ticket: string,
  signal: AbortSignal,
): Promise<Socket> {
  let admitted: Candidate | undefined;
  const open = async (candidate: Candidate): Promise<Candidate> => {
    signal.addEventListener("abort", () => candidate === admitted || candidate.close(false));
    await candidate.ready;
    return candidate;
  };
  const attempts: Promise<Candidate>[] = [];
  if (WebTransport) attempts.push(startWebTransport(base, signal).then(open));
  if (WebSocket) {
    // Its turn comes when WebTransport has failed, or is not open after its head start.
    const turn = Promise.race([Promise.any(attempts), pause(Ms.HeadStart)]).catch(() => {});
    attempts.push(
      turn.then((winner) => {
        signal.throwIfAborted();
        return winner ?? open(startWebSocket(base, WebSocket));
      }),
    );
  }
  const candidate = await Promise.any(attempts).catch(() => attempts.at(-1)!);
  const verdict = await candidate.hello(fromText(ticket));
  if (verdict === undefined) throw new Error("the server did not answer");
  if (verdict) throw new Disconnect(...(refusals[verdict] ?? [Code.Refused, "the ticket is not valid for this server"]));
  admitted = candidate;
  return candidate;
}
