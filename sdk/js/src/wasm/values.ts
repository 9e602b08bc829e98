/** Reads what the Go package internal/plain writes, and readies values for the way back. */

export type Decode = (reader: Reader) => unknown;

const utf8 = new TextDecoder("utf-8", { ignoreBOM: true });

/** A stream of doubles. */
export class Reader {
  private readonly numbers: Float64Array;
  private at = 0;

  constructor(
    private readonly buffer: ArrayBuffer,
    length: number,
  ) {
    this.numbers = new Float64Array(buffer, 0, length / 8);
  }

  number(): number {
    const value = this.numbers[this.at++];
    if (value === undefined) throw new Error("the Go client's answer is cut short");
    return value;
  }

  bytes(): Uint8Array {
    const length = this.number();
    const start = 8 * this.at;
    this.at += Math.ceil(length / 8);
    return new Uint8Array(this.buffer, start, length);
  }

  text(): string {
    return utf8.decode(this.bytes());
  }

  bigint(): bigint {
    return new DataView(this.buffer).getBigUint64(8 * this.at++, true);
  }

  list<T>(item: (reader: Reader) => T): T[] {
    const items: T[] = [];
    for (let left = this.number(); left > 0; left--) items.push(item(this));
    return items;
  }
}

function entity(reader: Reader): string {
  const index = reader.number();
  const generation = reader.number();
  return generation ? `${index}.${generation}` : "";
}

function object(shape: Reader): Decode {
  const fields = shape.list(() => ({ name: shape.text(), optional: shape.number() !== 0, decode: readShape(shape) }));
  return (reader) => {
    const value: Record<string, unknown> = {};
    for (const { name, optional, decode } of fields) {
      if (!optional || reader.number()) value[name] = decode(reader);
    }
    return value;
  };
}

/** By the numbers of the shapes. */
const shapes: readonly ((shape: Reader) => Decode)[] = [
  () => (reader) => reader.number() !== 0,
  () => (reader) => reader.number(),
  () => (reader) => BigInt.asIntN(64, reader.bigint()),
  () => (reader) => reader.bigint(),
  () => entity,
  () => (reader) => reader.text(),
  () => (reader) => reader.bytes().slice(),
  (shape) => {
    const item = readShape(shape);
    return (reader) => reader.list(item);
  },
  (shape) => {
    const key = readShape(shape);
    const item = readShape(shape);
    return (reader) => new Map(reader.list(() => [key(reader), item(reader)] as const));
  },
  object,
];

export function readShape(shape: Reader): Decode {
  const build = shapes[shape.number()];
  if (!build) throw new Error("the Go client has a type that this package does not know");
  return build(shape);
}

/** Go cannot look at a bigint or a symbol, so it gets their text. */
export function forGo(value: unknown, depth = 0): unknown {
  if (typeof value === "bigint" || typeof value === "symbol") return String(value);
  if (typeof value !== "object" || value === null || value instanceof Uint8Array) return value;
  if (depth > 32) throw new Error("the value contains itself, or nests too deeply");
  const inner = (item: unknown): unknown => forGo(item, depth + 1);
  if (Array.isArray(value)) return value.map(inner);
  if (value instanceof Map) return new Map(Array.from(value, ([key, item]) => [inner(key), inner(item)]));
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, inner(item)]));
}
