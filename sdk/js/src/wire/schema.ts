/** Reads the types that the server declares. Whatever a hostile server could inflate is bounded here. */

import { check, type Reader } from "./bits.js";
import { Layout } from "./layout.js";
import { Kind, type Type } from "./type.js";

enum Most {
  Structs = 4096,
  Bytes = 1 << 20,
  Depth = 17,
  /** Bounds on the values, counting structs and arrays too, in one struct and in all of them. */
  Nodes = 1 << 17,
  NodesInAll = 1 << 19,
}

export enum Builtin {
  /** The components that the engine declares first. */
  ChildOf = 0,
  Teleported = 1,
}

/** A table of constants. An entry's id is its place, from 1. */
export interface Table {
  readonly names: string[];
  readonly ids: Map<string, number>;
  readonly values: unknown[];
}

export class Structs {
  readonly #byName: Map<string, Layout>;
  readonly #what: string;
  declare readonly list: readonly Layout[];

  constructor(what: string, list: readonly Layout[]) {
    this.list = list;
    this.#what = what;
    this.#byName = new Map(list.map((layout) => [layout.name, layout]));
  }

  /** Finds what the game's code names. */
  named(name: string): Layout {
    const layout = this.#byName.get(name);
    if (!layout)
      throw new Error(`the game has no ${this.#what} ${name}; it has: ${[...this.#byName.keys()].join(", ") || "none"}`);
    return layout;
  }

  /** Finds what the server names. */
  numbered(index: number): Layout {
    const layout = this.list[index];
    check(layout, `there is no such ${this.#what}`);
    return layout;
  }
}

export class Schema {
  declare readonly game: string;
  declare readonly components: Structs;
  declare readonly constants: Structs;
  declare readonly input: Layout | undefined;
  declare readonly events: Structs;
  declare readonly requests: Structs;
  declare readonly replies: Structs;
  declare readonly kinds: string[];
  declare readonly eventLanes: number[];
  /** By command id; −1 where there is none. */
  readonly #commandLanes: number[];
  /** The component that holds each entity's last input, in a game that broadcasts it. */
  declare readonly played: Layout | undefined;

  readonly #tables = new Map<string, Table>();
  #nodes = 0;

  constructor(r: Reader) {
    this.game = r.text();
    this.components = this.#structs(r, "component");
    this.constants = this.#structs(r, "table");
    this.input = this.#structs(r, "input").list[0];
    this.events = this.#structs(r, "event");
    this.requests = this.#structs(r, "request");
    this.replies = this.#structs(r, "reply");
    this.kinds = ["", ...Array.from({ length: r.count(Most.Structs) }, () => r.text())];
    this.eventLanes = this.events.list.map(() => r.bits(2));
    this.#commandLanes = Array.from({ length: 256 }, () => r.count(4) - 1);

    const { input } = this;
    this.played = input && this.components.list.find((layout) => layout.name === `played[${input.name}]`);
    check(
      this.components.list[Builtin.ChildOf]?.width === 2 && this.components.list[Builtin.Teleported]?.width === 1,
      "bad type",
    );
    check(!input || (!input.blobs && input.width <= 1024), "bad type");
  }

  commandLane(id: number): number {
    const lane = this.#commandLanes[id] ?? -1;
    if (lane < 0) throw new Error(`the game has no command ${id}`);
    return lane;
  }

  table(name: string): Table {
    const table = this.#tables.get(name) ?? { names: [""], ids: new Map([["", 0]]), values: [undefined] };
    this.#tables.set(name, table);
    return table;
  }

  #structs(r: Reader, what: string): Structs {
    const list = Array.from({ length: r.count(Most.Structs) }, (_, index) => {
      const name = r.text();

      const type = this.#type(r, 0);
      check(type.kind >= Kind.Struct && name !== "__proto__", "bad type");
      return this.#layout(name, index, type);
    });
    return new Structs(what, list);
  }

  #layout(name: string, index: number, type: Type): Layout {
    this.#nodes += type.nodes;
    check(this.#nodes <= Most.NodesInAll, "the schema is too large");
    return new Layout(name, index, type);
  }

  #type(r: Reader, depth: number): Type {
    check(depth <= Most.Depth && ++this.#nodes <= Most.NodesInAll, "the schema is too large");
    const kind = r.bits(8);
    const delta = kind <= Kind.Quaternion ? r.bits(2) : 0;
    check(kind <= Kind.Colour && delta <= 2, "bad type");
    const type: Type = {
      kind,
      delta,
      size: 0,
      base: 0,
      extent: 0,
      fields: [],
      nodes: 1,
    };
    if (kind === Kind.Int || kind === Kind.Uint) readInteger(r, type);
    else if (kind === Kind.Quantised) readQuantised(r, type);
    else if (kind >= Kind.Angle && kind <= Kind.Quaternion) {
      type.size = r.count(20);
      check(type.size >= 2, "bad type");
    } else if (kind === Kind.Constant) type.table = this.table(r.text());
    else if (kind >= Kind.Struct) this.#readFields(r, type, depth + 1);
    else if (kind >= Kind.String) {
      if (kind === Kind.Codec) r.text(1024);
      type.size = r.count(8 * Most.Bytes);
      if (kind >= Kind.Array) this.#readItem(r, type, depth + 1);
    }
    check(type.nodes <= Most.Nodes, "the schema is too large");
    return type;
  }

  #readItem(r: Reader, type: Type, depth: number): void {
    if (type.kind === Kind.Map) type.key = this.#type(r, depth);
    const item = this.#type(r, depth);
    type.item = item;
    if (type.kind === Kind.Array) {
      type.nodes += type.size * item.nodes;
      return;
    }
    // An entry of a collection is laid out as a struct of its key, if it has one, and its item.
    const fields = (type.key ? [type.key, item] : [item]).map((type) => ({ name: "", flags: 0, type }));
    const nodes = item.nodes + (type.key?.nodes ?? 0);
    type.entry = this.#layout("", 0, { ...type, kind: Kind.Struct, fields, nodes });
    check(nodes <= 16 * (type.entry.leaves.length + 1), "the schema is too large");
  }

  #readFields(r: Reader, type: Type, depth: number): void {
    const names = new Set<string>();
    for (let n = r.count(Most.Nodes); n > 0; n--) {
      const name = r.text();
      // Objects are filled in place, so an inherited name would lead the decoder into a prototype.
      check(!(name in Object.prototype) && !names.has(name), `a field may not be named ${name}`);
      names.add(name);
      let flags = r.count(3) | (r.bits(2) << 2);
      r.count(2);
      flags |= r.bits(2) << 4;
      const field = { name, flags, type: this.#type(r, depth) };
      type.nodes += field.type.nodes;
      type.fields.push(field);
    }
    check(type.kind === Kind.Struct || names.size === type.kind - Kind.Vec2 + 2, "bad type");
  }
}

function readInteger(r: Reader, type: Type): void {
  const bits = r.u64();
  const min = type.kind === Kind.Int ? BigInt.asIntN(64, bits) : bits;
  const span = r.u64();
  type.base = Number(min);
  type.extent = Number(span);
  type.size = span.toString(2).length;
  const safe = Number.isSafeInteger(type.base) && Number.isSafeInteger(Number(min + span));
  if (!safe || type.size > 32) type.big = { min, span, safe };
}

function readQuantised(r: Reader, type: Type): void {
  const lo = r.f64();
  const hi = r.f64();
  const steps = r.count(2 ** 32 - 1);
  const extent = hi - lo;
  check(steps > 0 && extent > 0 && extent < Infinity, "bad type");
  const zero = -lo * (steps / extent);
  const exactZero = lo < 0 && hi >= 0 && zero > 0.5 && Math.abs(zero - Math.round(zero)) < 1e-5;
  type.base = exactZero ? (-Math.round(zero) * extent) / steps : lo;
  type.extent = extent;
  type.size = steps;
}
