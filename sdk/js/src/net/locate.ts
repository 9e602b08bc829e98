/** Asks for a ticket, keeps track of which node has the room, and dials that. */

import { Disconnect, type Fields, type JoinOptions } from "../api.js";
import { Code } from "../code.js";
import type { Setup } from "../session.js";
import { dial, type Transports } from "./dial.js";
import { baseOf, fetchJson, refusal, withSlash } from "./http.js";
import type { Socket } from "./socket.js";
import { pause, within } from "./waiting.js";

/** Times in milliseconds. */
enum Ms {
  /** How long a node has before the next is asked too. */
  HeadStart = 200,
  /** Before a busy node is asked again. */
  Retry = 500,
  Asking = 5000,
}

enum Most {
  Others = 4,
  Tries = 8,
  /**
   * How often a transport may refuse a resuming client before that is believed: the room may have moved, or its server
   * come back, just after the client had asked where it is.
   */
  Refusals = 3,
}

enum Status {
  Unavailable = 503,
}

/** Gets a socket admitted, by the setup's pass if there is one. The signal must abort in the end. */
export type Dialer = (signal: AbortSignal) => Promise<Socket>;

/** An answer with a ticket, and the node that gave it. */
type Grant = [answer: Fields, node: string];

/** Asks for a ticket, and again for a few seconds while the node is busy. A refusal is a Disconnect. */
async function ask(url: URL, init: RequestInit, refused?: (why: Disconnect, busy: boolean) => void): Promise<Fields> {
  for (let tries = 1; ; tries++) {
    const [body, status] = await fetchJson(url, { method: "POST", ...init });
    if (body.ticket) return body;
    if (!body.error) throw new Error(`${url} answered with status ${status} and no ticket; is it a tickwire server?`);
    const busy = status === Status.Unavailable;
    refused?.(refusal(body), busy);
    if (!busy || tries === Most.Tries) throw refusal(body);
    await pause(Ms.Retry);
  }
}

async function askToJoin(options: JoinOptions, node: string, signal: AbortSignal): Promise<Grant> {
  const { ticket, joinUrl, token, room, code, create, spectate, properties = {} } = options;
  const wanted = Object.entries(properties);
  if ([ticket, room, code, create || wanted[0]].filter(Boolean).length > 1) {
    throw new TypeError("give only one of ticket, room, code, and create or properties");
  }
  if (create ? spectate : options.private || options.capacity || (ticket && spectate)) {
    throw new TypeError("private and capacity need create, and spectate cannot go with create or ticket");
  }
  if (ticket) return [{ ticket }, node];

  const url = new URL(joinUrl ?? `${node}join`, globalThis.location?.href ?? node);
  for (const name of ["game", "version", "room", "code", "create", "private", "capacity", "spectate"]) {
    const value = (options as Fields)[name];
    if (value) url.searchParams.set(name, `${value === true ? 1 : value}`);
  }
  for (const [name, value] of wanted) url.searchParams.set(`p.${name}`, value);
  return [await ask(url, { headers: token ? { Authorization: `Bearer ${token}` } : {}, signal }), node];
}

/**
 * Gives the first ticket that any node has for a pass, or nothing if none answers.
 * A refusal counts only once all have failed, as the node first dialled may be a stranger to the room.
 */
function askToRejoin(pass: string, nodes: string[], outer: AbortSignal): Promise<Grant | undefined> {
  let problem: Disconnect | undefined;
  const refused = (why: Disconnect, busy: boolean): void => {
    problem = busy ? (problem ?? new Disconnect(Code.TimedOut)) : why;
  };
  return within(Ms.Asking, outer, (signal) =>
    Promise.any(
      nodes.map(async (node, place): Promise<Grant> => {
        await pause(place * Ms.HeadStart);
        // A redirect could take the pass where no base may.
        return [await ask(new URL("rejoin", node), { body: pass, redirect: "error", signal }, refused), node];
      }),
    ),
  ).catch(() => {
    if (problem) throw problem;
    return undefined;
  });
}

export function dialerFor(options: JoinOptions, transports: Transports, setup: Setup): Dialer {
  const first = baseOf(options.url);
  /** The bases to ask after a drop. The room's own node is at the head. */
  let nodes = [first];
  let refusals = 0;
  const follow = ([{ ticket, room = "", code = "", server, others }, node]: Grant): string => {
    const trusted = (url: unknown): boolean => (/^https:/.test(node) ? /^https:/ : /^https?:/).test(`${url}`);
    if (server && !trusted(server)) throw new Error(`${node} may not send a player to ${server}`);
    nodes = [...new Set([server, node, first, ...[others].flat().slice(0, Most.Others)].filter(trusted).map(withSlash))];
    setup.room = { id: `${room}`, code: `${code}` };
    return `${ticket}`;
  };
  return async (signal) => {
    const { pass } = setup;
    const grant = await (pass ? askToRejoin(pass, nodes, signal) : askToJoin(options, first, signal));
    const ticket = grant ? follow(grant) : pass!;
    const socket = await dial(nodes[0]!, transports, ticket, signal).catch((error) => {
      throw pass && error.code === Code.Refused && ++refusals < Most.Refusals ? new Disconnect(Code.TimedOut) : error;
    });
    refusals = 0;
    return socket;
  };
}
