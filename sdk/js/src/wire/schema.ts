/** Reads the types that the server declares. Whatever a hostile server could inflate is bounded here. */

import { at, check, type Reader } from "./bits.js";
import { Layout } from "./layout.js";
import { Kind, type Type } from "./type.js";

const mostStructs = 4096;
const mostBytes = 1 << 20;
const mostDepth = 17;
/** Bounds on the values, counting structs and arrays too, in one struct and in all of them. */
const mostNodes = 1 << 17;
const mostNodesInAll = 1 << 19;

/** The components that the engine declares first. */
export const ChildOf = 0;
export const Teleported = 1;

/** A table of constants. An entry's id is its place, from 1. */
export interface Table {
  readonly names: string[];
  readonly ids: Map<string, number>;
  readonly values: unknown[];
}

export class Structs {
  private readonly byName: Map<string, Layout>;

  constructor(
    private readonly what: string,
    readonly list: readonly Layout[],
  ) {
    this.byName = new Map(list.map((layout) => [layout.name, layout]));
  }

  find(name: string): Layout | undefined {
    return this.byName.get(name);
  }

  /** Finds what the game's code names. */
  named(name: string): Layout {
    const layout = this.byName.get(name);
    if (!layout) throw new Error(`the game has no ${this.what} ${name}; it has: ${[...this.byName.keys()].join(", ") || "none"}`);
    return layout;
  }

  /** Finds what the server names. */
  numbered(index: number): Layout {
    const layout = this.list[index];
    check(layout, `there is no such ${this.what}`);
    return layout;
  }
}

export class Schema {
  readonly game: string;
  readonly components: Structs;
  readonly constants: Structs;
  readonly input: Layout | undefined;
  readonly events: Structs;
  readonly requests: Structs;
  readonly replies: Structs;
  readonly kinds: string[];
  readonly eventLanes: number[];
  /** By command id; −1 where there is none. */
  readonly commandLanes: number[];
  /** The component that holds each entity's last input, in a game that broadcasts it. */
  readonly played: Layout | undefined;

  private readonly tables = new Map<string, Table>();
  private nodes = 0;

  constructor(r: Reader) {
    this.game = r.text();
    this.components = this.structs(r, "component");
    this.constants = this.structs(r, "table");
    this.input = this.structs(r, "input").list[0];
    this.events = this.structs(r, "event");
    this.requests = this.structs(r, "request");
    this.replies = this.structs(r, "reply");
    this.kinds = ["", ...Array.from({ length: r.count(mostStructs) }, () => r.text())];
    this.eventLanes = this.events.list.map(() => r.bits(2));
    this.commandLanes = Array.from({ length: 256 }, () => r.count(4) - 1);

    const { input } = this;
    check(this.components.list[ChildOf]?.width === 2, "component 0 is not childOf");
    check(this.components.list[Teleported]?.width === 1, "component 1 is not teleported");
    check(this.replies.list.length === this.requests.list.length, "requests and replies do not pair up");
    check(!input || (!input.blobs && input.bits.reduce((sum, bits) => sum + bits, 0) <= 1024), "the input is too large");
    this.played = input && this.components.find(`played[${input.name}]`);
    check(!this.played || this.played.width === (input?.width ?? 0) + 1, "the played input is not the game's");
  }

  table(name: string): Table {
    const table = this.tables.get(name) ?? { names: [""], ids: new Map([["", 0]]), values: [undefined] };
    this.tables.set(name, table);
    return table;
  }

  private structs(r: Reader, what: string): Structs {
    const list = Array.from({ length: r.count(mostStructs) }, (_, index) => {
      const name = r.text();
      check(name !== "__proto__", "a struct is named __proto__");
      const type = this.type(r, 0);
      check(type.kind >= Kind.Struct, `${name} is not a struct`);
      return this.layout(name, index, type);
    });
    return new Structs(what, list);
  }

  private layout(name: string, index: number, type: Type): Layout {
    this.nodes += type.nodes;
    check(this.nodes <= mostNodesInAll, "the schema has too many values");
    return new Layout(name, index, type);
  }

  private type(r: Reader, depth: number): Type {
    check(depth <= mostDepth && ++this.nodes <= mostNodesInAll, "the schema is too deep or too large");
    const kind = r.bits(8);
    const delta = kind <= Kind.Quaternion ? r.bits(2) : 0;
    check(kind <= Kind.Colour && delta <= 2, "a type is of an unknown kind");
    const type: Type = {
      kind,
      delta,
      size: 0,
      base: 0,
      extent: 0,
      big: undefined,
      table: undefined,
      item: undefined,
      key: undefined,
      entry: undefined,
      fields: [],
      nodes: 1,
    };
    if (kind === Kind.Int || kind === Kind.Uint) readInteger(r, type);
    else if (kind === Kind.Quantised) readQuantised(r, type);
    else if (kind >= Kind.Angle && kind <= Kind.Quaternion) {
      type.size = r.count(20);
      check(type.size >= 2, "a direction has too few bits");
    } else if (kind === Kind.Constant) type.table = this.table(r.text());
    else if (kind >= Kind.Struct) this.readFields(r, type, depth + 1);
    else if (kind >= Kind.String) {
      if (kind === Kind.Codec) r.text(1024);
      type.size = r.count(8 * mostBytes);
      if (kind >= Kind.Array) this.readItem(r, type, depth + 1);
    }
    check(type.nodes <= mostNodes, "a struct has too many values");
    return type;
  }

  private readItem(r: Reader, type: Type, depth: number): void {
    if (type.kind === Kind.Map) type.key = this.type(r, depth);
    const item = this.type(r, depth);
    type.item = item;
    if (type.kind === Kind.Array) {
      type.nodes += type.size * item.nodes;
      return;
    }
    // An entry of a collection is laid out as a struct of its key, if it has one, and its item.
    const fields = (type.key ? [type.key, item] : [item]).map((type) => ({ name: "", flags: 0, type }));
    const nodes = item.nodes + (type.key?.nodes ?? 0);
    type.entry = this.layout("", 0, { ...type, kind: Kind.Struct, fields, nodes });
    check(nodes <= 16 * (type.entry.leaves.length + 1), "a collection's items are mostly empty");
  }

  private readFields(r: Reader, type: Type, depth: number): void {
    const names = new Set<string>();
    for (let n = r.count(mostNodes); n > 0; n--) {
      const name = r.text();
      // Objects are filled in place, so an inherited name would lead the decoder into a prototype.
      check(!(name in Object.prototype) && !names.has(name), `a field may not be named ${name}`);
      names.add(name);
      let flags = r.count(3) | (r.bits(2) << 2);
      r.count(2);
      flags |= r.bits(2) << 4;
      const field = { name, flags, type: this.type(r, depth) };
      type.nodes += field.type.nodes;
      type.fields.push(field);
    }
    if (type.kind !== Kind.Vec2 && type.kind !== Kind.Vec3) return;
    const axes = type.fields.length === type.kind - Kind.Vec2 + 2;
    const floats = type.fields.every(({ type }) => type.kind === Kind.Quantised || type.kind === Kind.Float32);
    check(axes && floats && [...names].every((name, i) => name === at("XYZ", i)), "a vector has other fields than its axes");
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
  check(steps > 0 && extent > 0 && extent < Infinity, "a float has a bad range");
  const zero = -lo * (steps / extent);
  const exactZero = lo < 0 && hi >= 0 && zero > 0.5 && Math.abs(zero - Math.round(zero)) < 1e-5;
  type.base = exactZero ? (-Math.round(zero) * extent) / steps : lo;
  type.extent = extent;
  type.size = steps;
}
