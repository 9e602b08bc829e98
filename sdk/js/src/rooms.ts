/** Lists a server's public rooms, for a lobby. */

import { baseOf, fetchJson, refusal } from "./net/http.js";

/** Players may have chosen its properties: show them as text. */
export interface RoomInfo {
  readonly id: string;
  readonly game: string;
  readonly version: string;
  readonly code: string;
  /** The name of the node that runs it. */
  readonly node: string;
  readonly players: number;
  readonly capacity: number;
  readonly spectators: number;
  readonly private: boolean;
  /** A locked room takes no new players. */
  readonly locked: boolean;
  readonly properties: Readonly<Record<string, string>>;
}

export interface ListOptions {
  /** The HTTP address of any node. In a page the default is the page's own origin. */
  url?: string;
  /** Lists only this game's. */
  game?: string;
  /** The default gives up after 10 seconds. */
  signal?: AbortSignal;
}

const mostBytes = 64 << 20;

/** A server may leave out what is zero. */
const blank = {
  id: "",
  game: "",
  version: "",
  code: "",
  node: "",
  players: 0,
  capacity: 0,
  spectators: 0,
  private: false,
  locked: false,
};

/** Gives the public rooms of all nodes. A refusal is a Disconnect. */
export async function listRooms({ url, game, signal = AbortSignal.timeout(10_000) }: ListOptions = {}): Promise<RoomInfo[]> {
  const where = new URL("rooms", baseOf(url));
  if (game) where.searchParams.set("game", game);
  const [body, status] = await fetchJson(where, { signal }, mostBytes);
  if (Array.isArray(body)) return body.map((room) => ({ ...blank, ...room, properties: room?.properties ?? {} }));
  if (body.error) throw refusal(body);
  throw new Error(`${where} answered with status ${status} and no rooms; is it a tickwire server?`);
}
