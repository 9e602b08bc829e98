/** Keeps a copy of the Go client's world, from the frames that the Go package bridge writes. */
import {
  type Clock,
  type Departure,
  Disconnect,
  type Fields,
  Refusal,
  type Room,
  type Stats,
  type Status,
  type Transport,
} from "../api.js";
import { type Decode, type Reader, readShape } from "./values.js";

export type Stage = "begun" | "confirmed" | "cancelled";

const departures: readonly Departure[] = ["destroyed", "out of scope", "disconnected", "predicted gone", "mispredicted"];
const stages: readonly Stage[] = ["begun", "confirmed", "cancelled"];
const statuses: readonly Status[] = ["connected", "resuming", "closed"];

export class Mirror {
  readonly state: Record<string, Fields> = {};
  readonly view: Record<string, Fields> = {};
  readonly children = new Set<Mirror>();
  parent: Mirror | undefined;
  owned = false;
  friendly = false;
  predicted = false;

  constructor(
    readonly id: string,
    readonly kind: string,
  ) {}
}

export interface Pending {
  decode: Decode | undefined;
  resolve(reply: unknown): void;
  reject(error: Error): void;
}

interface Named {
  name: string;
  decode: Decode;
}

/** Tells the handlers of a topic. */
export type Emit = (topic: string, ...args: unknown[]) => void;

function transportOf(reader: Reader): Transport {
  return reader.number() === 3 ? "webtransport" : "websocket";
}

function readRoom(reader: Reader): Room {
  return { id: reader.text(), code: reader.text() };
}

/** An error, as Go's `explain` gives it. */
export type Failure = [code: number, first: string, target: string, why: string];

export function errorOf([code, first, target, why]: Failure): Error {
  if (code >= 0) return new Disconnect(code, first);
  return code === -1 ? new Refusal(first, target, why) : new Error(first);
}

function readError(reader: Reader): Error {
  return errorOf([reader.number(), reader.text(), reader.text(), reader.text()]);
}

function known<T>(value: T | undefined): T {
  if (value === undefined) throw new Error("the Go client's frame names something unknown");
  return value;
}

export class World {
  readonly player: string;
  readonly entities = new Map<string, Mirror>();
  readonly globals = new Mirror("", "");
  readonly pending = new Map<number, Pending>();
  readonly constants: Map<string, Decode>;
  readonly replies: Map<string, Decode>;
  readonly results: Map<string, Decode>;
  readonly components: Named[];
  readonly events: Named[];
  transport: Transport;
  room: Room;
  status: Status = "connected";
  disconnect: Disconnect | undefined;
  controlled: Mirror | undefined;
  clock: Clock = { tickRate: 0, server: 0, predicted: 0, interpolated: 0 };
  stats: Stats = { rtt: 0, jitter: 0, loss: 0, bytesIn: 0, bytesOut: 0, tick: 0, updates: 0, corrections: 0 };

  private readonly bySerial = new Map<number, Mirror>();
  /** These wait until the whole frame is in place. Changes are told between appearances and the rest. */
  private notices: (() => void)[] = [];
  private changes: (() => void)[] = [];
  private readonly fresh = new Set<Mirror>();
  private firstMessage = -1;

  constructor(
    description: Reader,
    private readonly emit: Emit,
  ) {
    const list = (): Named[] => description.list(() => ({ name: description.text(), decode: readShape(description) }));
    const byName = (): Map<string, Decode> => new Map(list().map(({ name, decode }) => [name, decode]));
    this.player = description.text();
    this.transport = transportOf(description);
    this.room = readRoom(description);
    this.components = list();
    this.events = list();
    this.constants = byName();
    this.replies = byName();
    this.results = byName();
    this.fresh.add(this.globals);
  }

  /** Applies a frame, and then runs the handlers. */
  apply(frame: Reader): void {
    const before = this.status;
    const records = [
      this.appear,
      this.place,
      this.setValue,
      this.disappear,
      this.event,
      this.hearCommand,
      this.reply,
      this.fail,
      this.enter,
    ];
    for (let read = records[frame.number()]; read; read = records[frame.number()]) read.call(this, frame);
    this.end(frame);
    const { notices, changes, firstMessage } = this;
    const at = firstMessage < 0 ? notices.length : firstMessage;
    this.notices = [];
    this.changes = [];
    this.firstMessage = -1;
    this.fresh.clear();
    for (const notice of notices.slice(0, at).concat(changes, notices.slice(at))) notice();
    if (this.status !== before) this.emit("status", this.status);
  }

  /** Ends it without a frame, when Go can send none. */
  abandon(why: Disconnect): void {
    this.status = "closed";
    this.disconnect = why;
    this.controlled = undefined;
    const remove = (entity: Mirror): void => {
      for (const child of entity.children) remove(child);
      this.depart(entity, "disconnected");
    };
    for (const entity of this.entities.values()) if (!entity.parent) remove(entity);
    for (const { reject } of this.pending.values()) reject(why);
    this.pending.clear();
    this.emit("status", this.status);
  }

  private appear(frame: Reader): void {
    const serial = frame.number();
    const entity = new Mirror(frame.text(), frame.text());
    this.bySerial.set(serial, entity);
    this.fresh.add(entity);
    // Its id may still belong to an earlier self, which is about to disappear.
    if (!this.entities.has(entity.id)) this.entities.set(entity.id, entity);
    this.notices.push(() => {
      this.entities.set(entity.id, entity);
      this.emit("appear", entity);
    });
  }

  private place(frame: Reader): void {
    const entity = known(this.bySerial.get(frame.number()));
    entity.parent?.children.delete(entity);
    entity.parent = this.bySerial.get(frame.number());
    entity.parent?.children.add(entity);
    const flags = frame.number();
    entity.owned = (flags & 1) !== 0;
    entity.friendly = (flags & 2) !== 0;
    entity.predicted = (flags & 4) !== 0;
  }

  private setValue(frame: Reader): void {
    const entity = this.bySerial.get(frame.number()) ?? this.globals;
    const { name, decode } = known(this.components[frame.number()]);
    const which = frame.number();
    const before = entity.state[name];
    const after = frame.number() ? (decode(frame) as Fields) : undefined;
    if (!after) {
      delete entity.state[name];
      delete entity.view[name];
    } else {
      (which === 1 ? entity.state : entity.view)[name] = after;
    }
    if (which !== 2 && entity !== this.globals && !this.fresh.has(entity)) {
      this.changes.push(() => this.emit(`change ${name}`, entity, before, after));
    }
  }

  private disappear(frame: Reader): void {
    const serial = frame.number();
    const entity = known(this.bySerial.get(serial));
    const why = known(departures[frame.number() - 1]);
    this.bySerial.delete(serial);
    this.tell(() => this.depart(entity, why));
  }

  private depart(entity: Mirror, why: Departure): void {
    this.emit("disappear", entity, why);
    this.entities.delete(entity.id);
    entity.parent?.children.delete(entity);
  }

  private tell(notice: () => void): void {
    if (this.firstMessage < 0) this.firstMessage = this.notices.length;
    this.notices.push(notice);
  }

  private event(frame: Reader): void {
    const { name, decode } = known(this.events[frame.number()]);
    const target = this.bySerial.get(frame.number());
    const stage = stages[frame.number() - 1];
    const id = frame.number();
    const value = decode(frame);
    this.tell(() => {
      if (!stage || stage === "begun") this.emit(`event ${name}`, value, target);
      if (stage) this.emit(`action ${name}`, value, target, stage, id);
    });
  }

  private hearCommand(frame: Reader): void {
    const [id, from, data] = [frame.number(), frame.text(), frame.bytes().slice()];
    this.tell(() => this.emit(`command ${id}`, data, from));
  }

  private take(serial: number): Pending | undefined {
    const pending = this.pending.get(serial);
    this.pending.delete(serial);
    return pending;
  }

  private reply(frame: Reader): void {
    const { decode, resolve } = known(this.take(frame.number()));
    resolve(decode?.(frame));
  }

  private fail(frame: Reader): void {
    const pending = this.take(frame.number());
    const error = readError(frame);
    this.tell(() => (pending ? pending.reject(error) : this.emit("refusal", error)));
  }

  private enter(frame: Reader): void {
    this.room = readRoom(frame);
  }

  private end(frame: Reader): void {
    const next = (): number => frame.number();
    this.status = known(statuses[next()]);
    this.controlled = this.bySerial.get(next());
    this.transport = transportOf(frame);
    this.clock = { tickRate: next(), server: next(), predicted: next(), interpolated: next() };
    this.stats = {
      rtt: next(),
      jitter: next(),
      loss: next(),
      bytesIn: next(),
      bytesOut: next(),
      tick: next(),
      updates: next(),
      corrections: next(),
    };
    if (this.status === "closed") this.disconnect = readError(frame) as Disconnect;
  }
}
