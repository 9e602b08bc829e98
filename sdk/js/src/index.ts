/** The TypeScript client of tickwire. It reads any game from the schema that its server sends. */

import type { AnyGame, Client, GameTypes, JoinOptions } from "./api.js";
import { type Settings, WireClient } from "./client.js";
import { join, Patience } from "./joining.js";
import { Listeners } from "./listeners.js";
import { checkConditions, impair } from "./net/conditions.js";
import { chooseTransports } from "./net/dial.js";
import { type Dialer, dialerFor } from "./net/locate.js";
import type { WebSocketClass } from "./net/websocket.js";
import type { Rules } from "./step.js";

export * from "./api.js";
export type { Random, Rules, Tick } from "./step.js";

export interface ConnectOptions<G extends GameTypes = AnyGame> extends JoinOptions, Rules<G> {
  /** The game to join. The default is the server's first, or the ticket's. */
  game?: G["name"];
  /** The build of the game that this page is for, as in its Config.Version. The default is any. */
  version?: string;
  /** The class to use where there is no global one, such as that of the `ws` package in Node 20. */
  WebSocket?: WebSocketClass;
}

/** Joins a game, and resolves once its first state has come. A refusal or a time-out is a Disconnect. */
export async function connect<G extends GameTypes = AnyGame>(options: ConnectOptions<G> = {}): Promise<Client<G>> {
  const { game, transport, WebSocket = globalThis.WebSocket } = options;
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
  const dial = dialerFor(options, chooseTransports(transport, WebSocket), settings);
  const dialer: Dialer = async (signal) => impair(await dial(signal), () => settings.conditions);
  return new WireClient(await join(dialer, settings, Patience.Move, options.signal), settings, dialer) as Client as Client<G>;
}
