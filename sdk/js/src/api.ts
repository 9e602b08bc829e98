/** The interface that both clients have: the one in TypeScript, and the bridge to a Go client in wasm. */

/** An entity's handle, as `index.generation`. It is the same on the server and on every client. `""` is none. */
export type EntityId = string;

export interface Vec2 {
  X: number;
  Y: number;
}
export interface Vec3 extends Vec2 {
  Z: number;
}
export interface Quat extends Vec3 {
  W: number;
}
/** Each channel is from 0 to 255. */
export interface Color {
  R: number;
  G: number;
  B: number;
  A: number;
}

/** The shape of what `tickwire types` prints. Each object is keyed by the names of Go types. */
export interface GameTypes {
  name: string;
  kinds: string;
  components: object;
  constants: object;
  input: object;
  events: object;
  /** Each is `{ request, reply }`. */
  requests: object;
}

/** A struct's fields by their Go names. */
export type Fields = Record<string, unknown>;

/** The types of a game that has no printed ones. */
export interface AnyGame extends GameTypes {
  components: Record<string, Fields>;
  constants: Record<string, Fields>;
  input: Fields;
  events: Record<string, Fields>;
  requests: Record<string, { request: Fields; reply: Fields }>;
}

export type ComponentName<G extends GameTypes> = keyof G["components"] & string;
export type EventName<G extends GameTypes> = keyof G["events"] & string;
export type RequestName<G extends GameTypes> = keyof G["requests"] & string;
export type RequestOf<G extends GameTypes, N extends RequestName<G>> = G["requests"][N] extends { request: infer R } ? R : never;
export type ReplyOf<G extends GameTypes, N extends RequestName<G>> = G["requests"][N] extends { reply: infer R } ? R : never;

/** Components by name, with those in `Has` known to be there. A field that the player may not see is absent. */
export type Components<G extends GameTypes, Has extends ComponentName<G> = never> = Readonly<
  Partial<G["components"]> & Pick<G["components"], Has>
>;

export interface Values<G extends GameTypes, Has extends ComponentName<G> = never> {
  /** The newest values: the server's, or the prediction. Do not change them. */
  readonly state: Components<G, Has>;
  /** The values to draw: interpolated, or predicted with corrections faded in. They are valid until the next poll. */
  readonly view: Components<G, Has>;
}

/** One object stands for an entity from its appearance to its disappearance. */
export interface Entity<G extends GameTypes = AnyGame, Has extends ComponentName<G> = never> extends Values<G, Has> {
  readonly id: EntityId;
  readonly kind: G["kinds"] | "";
  /** A child's position and rotation are relative to its parent's. */
  readonly parent: Entity<G> | undefined;
  readonly children: ReadonlySet<Entity<G>>;
  /** Whether the player owns it, and whether it is on their team or theirs. */
  readonly owned: boolean;
  readonly friendly: boolean;
  readonly predicted: boolean;
}

export type Transport = "webtransport" | "websocket";
export type Status = "connected" | "resuming" | "closed";
export type Departure = "destroyed" | "out of scope" | "disconnected" | "predicted gone" | "mispredicted";

/** A bad network, added to the real one. */
export interface Conditions {
  /** The round trip in milliseconds, half of it each way. */
  rtt?: number;
  /** Varies each way's delay evenly by up to so many milliseconds. */
  jitter?: number;
  /** The share of packets lost each way, from 0 to 1. */
  loss?: number;
}

/** Times are in the server's ticks. */
export interface Clock {
  readonly tickRate: number;
  /** The estimate of the server's own clock. */
  readonly server: number;
  /** Just far enough ahead of that for input to arrive in time. */
  readonly predicted: number;
  /** The time at which views show what is not predicted. */
  readonly interpolated: number;
}

/** Counters run from joining, and on through resuming. */
export interface Stats {
  /** The smoothed round trip and its mean deviation, in milliseconds. */
  readonly rtt: number;
  readonly jitter: number;
  /** The recent share of the client's packets that did not arrive. */
  readonly loss: number;
  readonly bytesIn: number;
  readonly bytesOut: number;
  /** The newest tick that the server has spoken of. */
  readonly tick: number;
  /** Creations and changes of entities. */
  readonly updates: number;
  /** The times that the server's state differed from the prediction. */
  readonly corrections: number;
}

/** Both are "" for a client that came with a `ticket`, until it has resumed. */
export interface Room {
  readonly id: string;
  /** What others can join it by. */
  readonly code: string;
}

export type Reason =
  | "left"
  | "kicked"
  | "timed out"
  | "server closed"
  | "replaced"
  | "full"
  | "refused"
  | "incompatible"
  | "overwhelmed"
  | "flooding"
  | "protocol error"
  | "moved"
  | "crashed"
  | "ended"
  | "banned"
  | "unknown";

/** The reasons, by their numbers on the wire. */
const reasons: readonly Reason[] = [
  "unknown",
  "left",
  "kicked",
  "timed out",
  "server closed",
  "replaced",
  "full",
  "refused",
  "incompatible",
  "overwhelmed",
  "flooding",
  "protocol error",
  "moved",
  "crashed",
  "ended",
  "banned",
];

/** The error that ends a connection, or an attempt at one. The detail may come from the server: show it as text. */
export class Disconnect extends Error {
  override readonly name = "Disconnect";
  declare readonly reason: Reason;
  declare readonly code: number;
  declare readonly detail: string;

  constructor(code: number, detail = "") {
    const reason = reasons[code] ?? "unknown";
    super(detail ? `${reason}: ${detail}` : reason);
    this.code = code;
    this.detail = detail;
    this.reason = reason;
  }
}

/** The server's "no" to an event, command, request or proposal. */
export class Refusal extends Error {
  override readonly name = "Refusal";
  declare readonly what: string;
  declare readonly target: EntityId;
  declare readonly why: string;

  constructor(what: string, target: EntityId, why: string) {
    super(`${what} was refused: ${why}`);
    this.what = what;
    this.target = target;
    this.why = why;
  }
}

export interface Hooks<G extends GameTypes> {
  appear(entity: Entity<G>): void;
  /** The entity can still be read. Children go before their parent. */
  disappear(entity: Entity<G>, why: Departure): void;
  status(status: Status): void;
  /** For events and commands; a request or proposal rejects its promise. */
  refusal(refusal: Refusal): void;
}

/** Removes the handler that was added. */
export type Remove = () => void;

export interface Client<G extends GameTypes = AnyGame> {
  /** The name that the server knows this player by. */
  readonly player: string;
  readonly transport: Transport;
  /** After a move it is the new one by the time that the status is "connected" again. */
  readonly room: Room;
  /**
   * While it is "resuming", after a drop or a move, there are no entities, and sending throws. The world that follows
   * may be another, or an earlier save: keep no entity's id or tick number across it.
   */
  readonly status: Status;
  /** Why it is "closed". */
  readonly disconnect: Disconnect | undefined;
  readonly clock: Clock;
  readonly stats: Stats;

  /**
   * Brings the world up to date, runs the handlers and sends what is due. Call it in every frame. It returns false once
   * the client has closed. A client that is not polled for a quarter of a second, as in a hidden tab, polls itself as
   * packets come, and makes no input meanwhile. That starts with the first poll or request.
   */
  poll(): boolean;
  close(): Promise<void>;

  /** It is empty until the first poll, so handlers added before that see every entity appear. */
  readonly entities: ReadonlyMap<EntityId, Entity<G>>;
  /** The entities that have all of these components. */
  all<Has extends ComponentName<G>>(...components: Has[]): Iterable<Entity<G, Has>>;
  /** The world-wide values. */
  readonly globals: Values<G>;
  /** The entity that the input drives. */
  readonly controlled: Entity<G> | undefined;
  /** An entry of a table of constants. A Const field holds its entry's name, or "". */
  constant<N extends keyof G["constants"] & string>(table: N, name: string): G["constants"][N] | undefined;

  on<N extends keyof Hooks<G>>(hook: N, handle: Hooks<G>[N]): Remove;
  /** Hears when a component of a shown entity is added, changed or removed in its `state`. */
  onChange<N extends ComponentName<G>>(
    component: N,
    handle: (entity: Entity<G>, before: G["components"][N] | undefined, after: G["components"][N] | undefined) => void,
  ): Remove;
  /** Hears of an event, or once of an action. */
  onEvent<N extends EventName<G>>(event: N, handle: (value: G["events"][N], target: Entity<G> | undefined) => void): Remove;
  /** `from` is the player who relayed the command, or "" for the server. */
  onCommand(id: number, handle: (data: Uint8Array, from: string) => void): Remove;

  /** Gives the input until the next call. Call it before each poll. A field that is left out is zero. */
  setInput(input: Partial<G["input"]>): void;
  send<N extends EventName<G>>(event: N, value: G["events"][N], target?: EntityId): void;
  /** Rejects with a Refusal, a Disconnect, or an Error if no reply comes in time. */
  request<N extends RequestName<G>>(request: N, value: RequestOf<G, N>, target?: EntityId): Promise<ReplyOf<G, N>>;
  /** Asks the server to change some fields of a component, and settles as a request does. */
  propose<N extends ComponentName<G>>(target: EntityId, component: N, changes: Partial<G["components"][N]>): Promise<void>;
  /** Changes fields tagged from=owner, of an entity that the player owns. */
  write<N extends ComponentName<G>>(target: EntityId, component: N, changes: Partial<G["components"][N]>): void;
  command(id: number, data: Uint8Array): void;
  /** Sends a command to another player, or with "" to all the others. */
  relay(id: number, to: string, data: Uint8Array): void;

  setConditions(conditions: Conditions): void;
  setPrediction(on: boolean): void;
  setInterpolation(on: boolean): void;
  setInputDelay(ticks: number): void;
}

export interface JoinOptions {
  /** The server's HTTP address. In a page the default is the page's own origin. */
  url?: string;
  /** The id of the room to join. With no `room`, `code` or `create`, it is any with the `properties`, which may be made. */
  room?: string;
  /** The code of the room to join. */
  code?: string;
  /** Makes a new room, with the `properties`. */
  create?: boolean;
  /** Keeps a new room from being listed or matched. */
  private?: boolean;
  /** How many may play in a new room, if fewer than the server allows. */
  capacity?: number;
  properties?: Record<string, string>;
  /** Joins to watch, and takes no player's seat. */
  spectate?: boolean;
  /** A ticket that the game's backend has minted, which names its own room. Without one, the client asks the server. */
  ticket?: string;
  /** Where to ask for a ticket instead. It gets the choice of room as its query, and its answer may name another server. */
  joinUrl?: string;
  /** Goes with that request alone, as a bearer token. */
  token?: string;
  /** Uses only this transport. The default is WebTransport, or failing that WebSocket. */
  transport?: Transport;
  conditions?: Conditions;
  /** Aborts the joining. */
  signal?: AbortSignal;
}
