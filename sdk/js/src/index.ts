/** The TypeScript client of tickwire. It reads any game from the schema that its server sends. */

import type { AnyGame, Client, GameTypes, JoinOptions } from "./api.js";
import { type Settings, WireClient } from "./client.js";
import { type Dialer, join } from "./joining.js";
import { Listeners } from "./listeners.js";
import { checkConditions, Impaired } from "./net/conditions.js";
import { checkRoute, dial, type Route } from "./net/dial.js";
import { fetchTicket } from "./net/http.js";
import type { WebSocketClass } from "./net/websocket.js";
import type { Rules } from "./step.js";

export * from "./api.js";
export type { Random, Rules, Tick } from "./step.js";

export interface ConnectOptions<G extends GameTypes = AnyGame> extends JoinOptions, Rules<G> {
  /** The game to join. The default is the server's first, or the ticket's. */
  game?: G["name"];
  /** The class to use where there is no global one, such as that of the `ws` package in Node 20. */
  WebSocket?: WebSocketClass;
}

/** Joins a game, and resolves once its first state has come. A refusal or a time-out is a Disconnect. */
export async function connect<G extends GameTypes = AnyGame>(options: ConnectOptions<G> = {}): Promise<Client<G>> {
  const { game, joinUrl, token, transport, WebSocket = globalThis.WebSocket } = options;
  const route: Route = { base: baseOf(options.url), transport, WebSocket };
  checkRoute(route);
  const ticketUrl = new URL(joinUrl ?? "join", joinUrl ? (globalThis.location?.href ?? route.base) : route.base);
  if (game && !ticketUrl.searchParams.has("game")) ticketUrl.searchParams.set("game", game);

  const settings: Settings = {
    game,
    rules: options as Rules,
    listeners: new Listeners(),
    entities: new Map(),
    totals: { bytesIn: 0, bytesOut: 0, updates: 0, corrections: 0 },
    now: () => performance.now(),
    prediction: true,
    interpolation: true,
    inputDelay: 0,
    conditions: checkConditions(options.conditions ?? {}),
  };
  const dialer: Dialer = async (ticket, signal) =>
    new Impaired(await dial(route, ticket ?? (await fetchTicket(ticketUrl, token, signal)), signal), () => settings.conditions);
  const connection = await join(dialer, options.ticket, settings, options.signal);
  return new WireClient(connection, settings, dialer) as Client as Client<G>;
}

function baseOf(url = "/"): URL {
  const page = globalThis.location?.href;
  if (!/^https?:/.test(url) && !(page && /^[./]/.test(url))) {
    throw new TypeError(`the server's url must be like http://127.0.0.1:7777 or, in a page, a path; not ${url}`);
  }
  return new URL(url.replace(/\/?$/, "/"), page);
}
