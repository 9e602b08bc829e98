/** The object that a game holds. It outlasts its connections. */

import {
  type AnyGame,
  type Client,
  type Clock,
  type Components,
  type Conditions,
  Disconnect,
  type Entity,
  type Fields,
  type Hooks,
  type Remove,
  type Room,
  type Stats,
  type Status,
  type Transport,
  type Values,
} from "./api.js";
import { Code } from "./code.js";
import type { Connection } from "./connection.js";
import { join, Patience } from "./joining.js";
import { checkConditions } from "./net/conditions.js";
import type { Dialer } from "./net/locate.js";
import type { Session, Setup } from "./session.js";
import type { Cell } from "./world/entity.js";

/** Times in milliseconds. */
enum Ms {
  /** After so long without a poll, the client polls itself. */
  Unattended = 250,
  /** A connection that lasted less than this is not resumed at once, so that a faulty server causes no busy loop. */
  ShortLife = 1000,
}

export interface Settings extends Setup {
  conditions: Required<Conditions>;
}

export class WireClient implements Client {
  status: Status = "connected";
  disconnect: Disconnect | undefined;
  declare readonly entities: ReadonlyMap<string, Entity>;
  declare readonly globals: Values<AnyGame>;

  #connection: Connection;
  #joinedAt = 0;
  readonly #settings: Settings;
  readonly #dial: Dialer;
  readonly #closing = new AbortController();
  /** When the game last polled. Until it first does, the client leaves the world empty. */
  #polledAt = Infinity;
  #polling = false;

  constructor(connection: Connection, settings: Settings, dial: Dialer) {
    this.#connection = connection;
    this.#settings = settings;
    this.#dial = dial;
    this.entities = settings.entities;
    const shown = (): Values<AnyGame> | undefined => this.#session.world.globals;
    this.globals = {
      get state(): Components<AnyGame> {
        return shown()?.state ?? {};
      },
      get view(): Components<AnyGame> {
        return shown()?.view ?? {};
      },
    };
    this.#adopt(connection);
    globalThis.addEventListener?.("pagehide", this.#leave);
  }

  get #session(): Session {
    return this.#connection.session as Session;
  }

  get player(): string {
    return this.#session.welcome.player;
  }

  get room(): Room {
    return this.#settings.room!;
  }

  get transport(): Transport {
    return this.#connection.socket.transport;
  }

  get controlled(): Entity | undefined {
    return this.#session.world.controlled;
  }

  get clock(): Clock {
    const { tickRate, server, predicted, interpolated } = this.#session.clocks;
    return { tickRate, server, predicted, interpolated };
  }

  get stats(): Stats {
    const { rtt, jitter, loss } = this.#connection.link;
    return { ...this.#settings.totals, rtt, jitter, loss, tick: this.#session.ghosts.tick };
  }

  poll(): boolean {
    const now = this.#settings.now();
    this.#polledAt = now;
    this.#poll(now, true);
    return this.status !== "closed";
  }

  #poll(now: number, byGame: boolean): void {
    if (this.#polling || this.status !== "connected") return;
    const connection = this.#connection;
    this.#polling = true;
    try {
      connection.guard(() => connection.link.release(now));
      // What is left over from a connection that the game has closed is of no more interest to it.
      if (!this.#closing.signal.aborted) {
        connection.guard(() => this.#session.poll(now, byGame && !connection.ended, !!connection.ended));
      }
      connection.afterPoll(now);
      if (connection.ended) this.#lose(connection.ended, now);
    } finally {
      this.#polling = false;
    }
  }

  #adopt(connection: Connection): void {
    this.#connection = connection;
    this.#joinedAt = this.#settings.now();
    connection.onNews = (): void => {
      if (connection !== this.#connection) return;
      const now = this.#settings.now();
      if (connection.ended || connection.inbox.crowded || now - this.#polledAt > Ms.Unattended) this.#poll(now, false);
    };
  }

  /** Empties the world, and resumes if the connection dropped or the player was moved. */
  #lose(why: Disconnect, now: number): void {
    const { welcome, world, outbox } = this.#session;
    const { signal } = this.#closing;
    const moved = why.code === Code.Moved;
    const resumes = (moved || (why.code === Code.TimedOut && welcome.grace)) && welcome.pass && !signal.aborted;
    this.status = resumes ? "resuming" : "closed";
    if (!resumes) this.disconnect = why;
    outbox.abandon(why);
    world.clear();
    if (!resumes) this.#end(why);
    if (this.status !== "resuming") return;
    this.#settings.listeners.hooks.emit("status", "resuming");
    const atOnce = now - this.#joinedAt > Ms.ShortLife;
    const time = Math.max(welcome.timeout + welcome.grace, moved ? Patience.Move : 0);
    join(this.#dial, this.#settings, time, signal, atOnce).then(
      (connection) => this.#resumed(connection),
      (error) => this.status === "closed" || this.#end(error),
    );
  }

  #resumed(connection: Connection): void {
    if (this.status === "closed") {
      connection.close(new Disconnect(Code.Left));
      return;
    }

    const { inputs } = this.#session;
    this.#adopt(connection);
    if (inputs) this.#session.inputs?.inherit(inputs);
    this.status = "connected";
    this.#settings.listeners.hooks.emit("status", "connected");
  }

  #end(why: Disconnect): void {
    this.status = "closed";
    this.disconnect = why;
    this.#closing.abort(why);
    globalThis.removeEventListener?.("pagehide", this.#leave);
    this.#settings.listeners.hooks.emit("status", "closed");
  }

  close(): Promise<void> {
    const left = new Disconnect(Code.Left);
    this.#closing.abort(left);
    this.#connection.close(left);
    if (this.status === "resuming") this.#end(left);
    else this.#poll(this.#settings.now(), false);
    return this.#connection.finished;
  }

  /** A page that is unloading has no time for a farewell. */
  readonly #leave = (): void => {
    this.#connection.drop(new Disconnect(Code.Left));
    void this.close();
  };

  all<Has extends string>(...components: Has[]): Iterable<Entity<AnyGame, Has>> {
    return this.#session.world.all(components) as Iterable<Entity> as Iterable<Entity<AnyGame, Has>>;
  }

  constant(table: string, name: string): Fields | undefined {
    return this.#session.world.constant(table, name) as Fields | undefined;
  }

  on<N extends keyof Hooks<AnyGame>>(hook: N, handle: Hooks<AnyGame>[N]): Remove {
    const hooks = ["appear", "disappear", "status", "refusal"];
    if (!hooks.includes(hook)) throw new Error(`there is no hook ${hook}; there are: ${hooks.join(", ")}`);
    return this.#settings.listeners.hooks.add(hook, handle);
  }

  onChange(component: string, handle: (entity: Entity, before: never, after: never) => void): Remove {
    return this.#settings.listeners.changes.add(this.#session.welcome.schema.components.named(component).name, handle);
  }

  onEvent(event: string, handle: (value: never, target: Entity | undefined) => void): Remove {
    return this.#settings.listeners.events.add(this.#session.welcome.schema.events.named(event).name, handle);
  }

  onCommand(id: number, handle: (data: Uint8Array, from: string) => void): Remove {
    this.#session.welcome.schema.commandLane(id);
    return this.#settings.listeners.commands.add(id, handle);
  }

  setInput(input: Fields): void {
    const { inputs, viewTime } = this.#session;
    if (!inputs) throw new Error("the game has no input");
    inputs.set(input, viewTime);
  }

  /** The session, for sending. */
  get #live(): Session {
    if (this.#connection.ended) throw this.#connection.ended;
    return this.#session;
  }

  #cell(target: string, component: string): Cell {
    const { world, welcome } = this.#live;
    const cell = world.entities.get(target)?.cell(welcome.schema.components.named(component));
    if (!cell) throw new Error(`no entity ${target} with ${component} is in scope`);
    return cell;
  }

  send(event: string, value: Fields, target = ""): void {
    this.#live.outbox.event(event, value, target, this.#session.viewTime);
  }

  async request(request: string, value: unknown, target = ""): Promise<never> {
    // A game that waits for a reply may never poll.
    if (this.#polledAt === Infinity) this.#polledAt = -Infinity;
    return this.#live.outbox.request(request, value, target, this.#session.viewTime) as Promise<never>;
  }

  async propose(target: string, component: string, changes: object): Promise<void> {
    return this.#live.outbox.propose(this.#cell(target, component), changes) as Promise<void>;
  }

  write(target: string, component: string, changes: object): void {
    this.#live.writes.set(this.#cell(target, component), changes);
  }

  command(id: number, data: Uint8Array): void {
    this.#live.outbox.command(id, data);
  }

  relay(id: number, to: string, data: Uint8Array): void {
    this.#live.outbox.relay(id, to, data);
  }

  setConditions(conditions: Conditions): void {
    this.#settings.conditions = checkConditions(conditions);
  }

  setPrediction(on: boolean): void {
    this.#settings.prediction = on;
  }

  setInterpolation(on: boolean): void {
    this.#settings.interpolation = on;
  }

  setInputDelay(ticks: number): void {
    this.#settings.inputDelay = ticks;
  }
}
