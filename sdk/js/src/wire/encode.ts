/** Turns a game's objects into rows and streams. What does not fit a field's tags is cut to fit, as in Go. */

import type { Fields } from "../api.js";
import { at, fromText, noBytes, splitId, Writer } from "./bits.js";
import { type Blob, type Layout, type Node, type Row, sameBlob, withBlob } from "./layout.js";
import { fromDirection, fromNumber, setWideInteger } from "./numbers.js";
import { Kind, View, visible } from "./type.js";

/** Sets the fields of a row that a view includes. A field that is left out is zero. */
export function encode(layout: Layout, value: unknown, row = layout.row(), view = View.Owner): Row {
  try {
    pack(layout.root, value, row, view);
  } catch (error) {
    throw error instanceof TypeError ? new TypeError(`${layout.name}${error.message}`) : error;
  }
  return row;
}

/** Each node on the way out puts its name before the message. */
function expect(ok: boolean, what: string, value: unknown): void {
  if (!ok)
    throw new TypeError(
      ` must be ${what}, not ${typeof value === "object" ? "this object" : `${typeof value} ${String(value)}`}`,
    );
}

function toNumber(value: unknown): number {
  expect(typeof value === "number" || typeof value === "bigint", "a number", value);
  return Number(value);
}

function toFields(value: unknown): Fields {
  expect(typeof value === "object", "an object", value);
  return value as Fields;
}

function pack(node: Node, given: unknown, row: Row, view: View): void {
  const { kind, type, offset, children } = node;
  const { words } = row;
  const value = given ?? undefined;
  if (kind >= Kind.Struct) packFields(node, toFields(value ?? {}), row, view);
  else if (kind === Kind.Array) {
    const items = (value ?? []) as unknown[];
    expect(Array.isArray(items) && items.length <= children.length, `an array of ${children.length}`, value);
    for (let i = 0; i < children.length; i++) pack(at(children, i), items[i], row, view);
  } else if (!node.words) {
    const blob = toBlob(node, value);
    const old = row.blobs[offset];
    // An equal blob stays, with what it has been decoded to, unless its length in bits is unknown.
    if (!old?.bits || !sameBlob(blob, old)) row.blobs = withBlob(row.blobs, offset, blob);
  } else if (kind === Kind.Bool) {
    expect(typeof (value ?? false) === "boolean", "a boolean", value);
    words[offset] = value ? 1 : 0;
  } else if (kind === Kind.Entity) {
    expect(/^(\d+\.\d+)?$/.test(String(value ?? "")) && typeof value !== "number", "an entity's id", value);
    words.set(splitId((value ?? "") as string), offset);
  } else if (kind === Kind.Constant) {
    const id = type.table?.ids.get((value ?? "") as string);
    expect(id !== undefined, "the name of a constant", value);
    words[offset] = id ?? 0;
  } else if (kind >= Kind.Unit2) {
    const fields = toFields(value ?? {});
    const members = [..."XYZW".slice(0, kind - Kind.Unit2 + 2)].map((axis) => Math.fround(toNumber(fields[axis] ?? 0)));
    if (kind === Kind.Unit2) fromNumber(node, words, Math.atan2(at(members, 1), at(members, 0) + 0));
    else fromDirection(node, words, members);
  } else if (type.big) {
    const number = toNumber(value ?? 0) || 0;
    setWideInteger(node, words, typeof value === "bigint" ? value : BigInt(Math.round(Math.max(Math.min(number, 1e20), -1e20))));
  } else {
    fromNumber(node, words, toNumber(value ?? 0));
  }
}

function packFields({ kind, children }: Node, fields: Fields, row: Row, view: View): void {
  const vector = kind === Kind.Vec2 || kind === Kind.Vec3;
  let known = 0;
  for (const child of children) {
    const value = fields[child.name];
    if (child.name in fields) known++;
    try {
      if (visible(child.flags, view)) pack(child, vector && typeof value === "number" ? Math.fround(value) : value, row, view);
    } catch (error) {
      throw error instanceof TypeError ? new TypeError(`.${child.name}${error.message}`) : error;
    }
  }
  // A vector may be any object with its axes, such as a graphics library's.
  if (kind !== Kind.Struct || Object.keys(fields).length <= known) return;
  const names = children.map((child) => child.name);
  throw new TypeError(` has no field ${Object.keys(fields).find((name) => !names.includes(name))}; it has: ${names.join(", ")}`);
}

function toBlob({ kind, type }: Node, value: unknown): Blob {
  if (type.entry) return packCollection(type.entry, type.size, kind === Kind.Map, value);
  let bytes = (value ?? noBytes) as Uint8Array;
  if (kind === Kind.String) {
    expect(typeof (value ?? "") === "string", "a string", value);
    bytes = fromText((value ?? "") as string, type.size);
  } else {
    expect(bytes instanceof Uint8Array, "a Uint8Array", value);
    bytes = new Uint8Array(kind === Kind.Codec && bytes.length > type.size ? noBytes : bytes.subarray(0, type.size));
  }
  return { bytes, bits: bytes.length * 8, value: undefined };
}

function packCollection(entry: Layout, most: number, isMap: boolean, value: unknown): Blob {
  expect(value === undefined || (isMap ? value instanceof Map : Array.isArray(value)), isMap ? "a Map" : "an array", value);
  const [first, second] = entry.root.children as [Node, Node | undefined];
  const rows = Array.from((value ?? []) as Iterable<unknown>, (item) => {
    const row = entry.row();
    pack(first, second ? at(item as unknown[], 0) : item, row, View.Owner);
    if (second) pack(second, at(item as unknown[], 1), row, View.Owner);
    return row;
  });
  if (second) rows.sort((a, b) => compareKeys(first, a, b));
  const w = new Writer();
  for (const row of rows.slice(0, most)) writeLeaves(w.bit(1), entry, entry.leaves, row);
  w.bit(0);
  return { bytes: w.bytes(), bits: w.position, value: undefined };
}

/** Orders a map's entries as the server does, so that a predicted map has the same bytes as the server's. */
function compareKeys({ kind, offset, words }: Node, a: Row, b: Row): number {
  const [x, y] = [a, b].map((row) => {
    const key = words ? row.words.slice(offset, offset + words) : (row.blobs[offset]?.bytes ?? noBytes);
    return words && kind !== Kind.Entity ? key.reverse() : key;
  }) as [Uint8Array, Uint8Array];
  const differs = x.findIndex((unit, i) => unit !== y[i]);
  return differs < 0 ? x.length - y.length : at(x, differs) - (y[differs] ?? -1);
}

/** Writes leaves of a row that `encode` has filled. */
export function writeLeaves(w: Writer, layout: Layout, leaves: readonly Node[], row: Row): Writer {
  for (const { type, offset, words } of leaves) {
    for (let i = offset; i < offset + words; i++) w.bits(at(row.words, i), at(layout.bits, i));
    if (words) continue;
    const { bytes, bits } = row.blobs[offset] as Blob;
    if (type.entry) w.append(bytes, bits);
    else w.blob(bytes);
  }
  return w;
}

export function writeValue(w: Writer, layout: Layout, value: unknown): Writer {
  return writeLeaves(w, layout, layout.ordered, encode(layout, value));
}

/** Writes a word as its difference from a prediction, or whole if that is large. */
export function writeCode(w: Writer, word: number, predicted: number, bits: number, escapeAt: number): void {
  const difference = ((word - predicted) << (32 - bits)) >> (32 - bits);
  const z = difference < 0 ? -2 * difference - 1 : 2 * difference;
  if (z + 1 < 1 << escapeAt) w.count(z);
  else w.bits(0, escapeAt).bits(word, bits);
}
