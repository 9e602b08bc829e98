/** Turns a game's objects into rows and streams. What does not fit a field's tags is cut to fit, as in Go. */

import type { Fields } from "../api.js";
import { clamp, fromText, noBytes, signed, splitId, Writer } from "./bits.js";
import { type Blob, copyRow, type Layout, type Node, type Row, sameBlob, withBlob } from "./layout.js";
import { fromDirection, fromNumber, setWideInteger } from "./numbers.js";
import { Kind, View, visible } from "./type.js";

/** Sets the fields of a row that a view includes. A field that is left out is zero. */
export function encode(layout: Layout, value: unknown, row = layout.row(), view = View.Owner): Row {
  within(layout.name, () => pack(layout.root, value, row, view));
  return row;
}

/** Gives a value with some fields changed, and the leaves that then differ, all of which must be `allowed`. */
export function amend(
  layout: Layout,
  value: Fields,
  changes: object,
  allowed: (flags: number) => unknown,
  verb: string,
): [Row, Node[]] {
  const before = encode(layout, value);
  const after = encode(layout, { ...value, ...changes }, copyRow(before, layout.row()));
  const changed = layout.ordered.filter(({ offset, words }) =>
    words
      ? before.words.subarray(offset, offset + words).some((word, i) => word !== after.words[offset + i])
      : !sameBlob(before.blobs[offset], after.blobs[offset]),
  );
  const barred = changed.find((leaf) => !allowed(leaf.flags));
  if (barred) throw new Error(`the tags of ${layout.name} do not let ${barred.name} be ${verb}`);
  return [after, changed];
}

/** Puts a name before the message of an error, which so gathers the path to its field. */
function within(name: string, run: () => void): void {
  try {
    run();
  } catch (error) {
    throw new TypeError(name + (error as Error).message);
  }
}

function expect(ok: boolean, what: string): void {
  if (!ok) throw new TypeError(` must be ${what}`);
}

function toNumber(value: unknown): number {
  expect(typeof value === "number" || typeof value === "bigint", "a number");
  return Number(value);
}

function toFields(value: unknown): Fields {
  expect(typeof value === "object", "an object");
  return value as Fields;
}

function pack(node: Node, given: unknown, row: Row, view: View): void {
  const { kind, type, offset, children } = node;
  const { words } = row;
  const value = given ?? undefined;
  if (kind >= Kind.Struct) packFields(node, toFields(value ?? {}), row, view);
  else if (kind === Kind.Array) {
    const items = (value ?? []) as unknown[];
    expect(Array.isArray(items) && items.length <= children.length, `an array of ${children.length}`);
    for (let i = 0; i < children.length; i++) pack(children[i]!, items[i], row, view);
  } else if (!node.words) {
    row.blobs = withBlob(row.blobs, offset, toBlob(node, value));
  } else if (kind === Kind.Bool) {
    expect(typeof (value ?? false) === "boolean", "a boolean");
    words[offset] = value ? 1 : 0;
  } else if (kind === Kind.Entity) {
    words.set(splitId((value ?? "") as string), offset);
  } else if (kind === Kind.Constant) {
    const id = type.table?.ids.get((value ?? "") as string);
    expect(id !== undefined, "the name of a constant");
    words[offset] = id ?? 0;
  } else if (kind >= Kind.Unit2) {
    const fields = toFields(value ?? {});
    const members = [..."XYZW".slice(0, kind - Kind.Unit2 + 2)].map((axis) => Math.fround(toNumber(fields[axis] ?? 0)));
    if (kind === Kind.Unit2) fromNumber(node, words, Math.atan2(members[1]!, members[0]! + 0));
    else fromDirection(node, words, members);
  } else if (type.big) {
    const number = toNumber(value ?? 0) || 0;
    setWideInteger(node, words, typeof value === "bigint" ? value : BigInt(Math.round(clamp(number, -1e20, 1e20))));
  } else {
    fromNumber(node, words, toNumber(value ?? 0));
  }
}

function packFields({ kind, children }: Node, fields: Fields, row: Row, view: View): void {
  const vector = kind === Kind.Vec2 || kind === Kind.Vec3;
  for (const child of children) {
    const value = fields[child.name];
    within(`.${child.name}`, () => {
      if (visible(child.flags, view)) pack(child, vector && typeof value === "number" ? Math.fround(value) : value, row, view);
    });
  }
  // A vector may be any object with its axes, such as a graphics library's.
  if (kind !== Kind.Struct) return;
  for (const name in fields) if (!children.some((child) => child.name === name)) throw new TypeError(` has no field ${name}`);
}

function toBlob({ kind, type }: Node, value: unknown): Blob {
  if (type.entry) return packCollection(type.entry, type.size, kind === Kind.Map, value);
  let bytes = (value ?? noBytes) as Uint8Array;
  if (kind === Kind.String) {
    expect(typeof (value ?? "") === "string", "a string");
    bytes = fromText((value ?? "") as string, type.size);
  } else {
    expect(bytes instanceof Uint8Array, "a Uint8Array");
    bytes = new Uint8Array(kind === Kind.Codec && bytes.length > type.size ? noBytes : bytes.subarray(0, type.size));
  }
  return { bytes, bits: bytes.length * 8, value: undefined };
}

function packCollection(entry: Layout, most: number, isMap: boolean, value: unknown): Blob {
  expect(value === undefined || (isMap ? value instanceof Map : Array.isArray(value)), isMap ? "a Map" : "an array");
  const [first, second] = entry.root.children as [Node, Node | undefined];
  const rows = [...((value ?? []) as Iterable<unknown[]>)].map((item) => {
    const row = entry.row();
    pack(first, second ? item[0] : item, row, View.Owner);
    if (second) pack(second, item[1], row, View.Owner);
    // Entries go in the server's order, that of their keys' bytes, so that a predicted map is the same blob.
    return { row, key: second ? String.fromCharCode(...writeLeaves(new Writer(), entry, [first], row).bytes()) : "" };
  });
  if (second) rows.sort((a, b) => (a.key < b.key ? -1 : 1));
  const w = new Writer();
  for (const { row } of rows.slice(0, most)) writeLeaves(w.bit(1), entry, entry.leaves, row);
  w.bit(0);
  return { bytes: w.bytes(), bits: w.position, value: undefined };
}

/** Writes leaves of a row that `encode` has filled. */
export function writeLeaves(w: Writer, layout: Layout, leaves: readonly Node[], row: Row): Writer {
  for (const { type, offset, words } of leaves) {
    for (let i = offset; i < offset + words; i++) w.bits(row.words[i]!, layout.bits[i]!);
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
  const difference = signed(word - predicted, bits);
  const z = difference < 0 ? -2 * difference - 1 : 2 * difference;
  if (z + 1 < 1 << escapeAt) w.count(z);
  else w.bits(0, escapeAt).bits(word, bits);
}
