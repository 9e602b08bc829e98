/** Turns rows and streams into the objects that a game reads. */

import type { Fields, Quat } from "../api.js";
import { check, noBytes, Reader, toText } from "./bits.js";
import type { Blob, Layout, Node, Row } from "./layout.js";
import { toNumbers, wideInteger } from "./numbers.js";
import { Kind, type Type, View, visible } from "./type.js";

const scratch = new Float64Array(4);

export interface Source {
  readonly row: Row;
  readonly view: View;
  /** Numbers that replace those of the smooth leaves. */
  readonly smooth: Float64Array | undefined;
  /** Whether the result may share collections with others, as it will not be changed. */
  readonly shared: boolean;
}

export function decode(layout: Layout, row: Row, view = View.Owner, shared = true): Fields {
  return build(layout.root, { row, view, smooth: undefined, shared }, undefined) as Fields;
}

/** Gives a node's value. It fills `old`, an earlier result for the same node and view, rather than make new objects. */
export function build(node: Node, source: Source, old: unknown): unknown {
  const { kind, children } = node;
  switch (kind) {
    case Kind.Bool:
      return source.row.words[node.offset]! !== 0;
    case Kind.Entity:
      return idAt(source.row.words, node.offset);
    case Kind.Constant:
      return node.type.table?.names[source.row.words[node.offset]!] ?? "";
    case Kind.Vec2:
    case Kind.Vec3: {
      const vector = (old ?? (kind === Kind.Vec2 ? { X: 0, Y: 0 } : { X: 0, Y: 0, Z: 0 })) as Quat;
      vector.X = Math.fround(number(children[0]!, source));
      vector.Y = Math.fround(number(children[1]!, source));
      if (kind === Kind.Vec3) vector.Z = Math.fround(number(children[2]!, source));
      return vector;
    }
    case Kind.Unit2:
    case Kind.Unit3:
    case Kind.Quaternion:
      return direction(node, source, old as Quat | undefined);
    case Kind.Array: {
      const items = (old ?? []) as unknown[];
      for (let i = 0; i < children.length; i++) items[i] = build(children[i]!, source, items[i]);
      return items;
    }
    case Kind.Struct:
    case Kind.Colour: {
      const fields = (old ?? {}) as Fields;
      for (const child of children) {
        if (!visible(child.flags, source.view)) continue;
        const reusable = old !== undefined && child.kind >= Kind.Unit2;
        fields[child.name] = build(child, source, reusable ? fields[child.name] : undefined);
      }
      return fields;
    }
    default:
      if (!node.words) return blobValue(node.type, source.row.blobs[node.offset], source.shared);
      if (!node.type.big || node.type.big.safe) return number(node, source);
      return source.smooth && node.smooth >= 0 ? BigInt(number(node, source)) : wideInteger(node, source.row.words);
  }
}

export function idAt(words: Uint32Array, offset: number): string {
  const generation = words[offset + 1]!;
  return generation ? `${words[offset]!}.${generation}` : "";
}

function number(leaf: Node, source: Source): number {
  if (source.smooth && leaf.smooth >= 0) return source.smooth[leaf.smooth]!;
  toNumbers(leaf, source.row.words, scratch, 0);
  return scratch[0]!;
}

function direction(leaf: Node, source: Source, old: Quat | undefined): unknown {
  const { kind } = leaf;
  const blended = leaf.smooth >= 0 ? source.smooth : undefined;
  const numbers = blended ?? scratch;
  const from = blended ? leaf.smooth : 0;
  if (!blended) toNumbers(leaf, source.row.words, scratch, 0);
  const value = old ?? ({ X: 0, Y: 0 } as Quat);
  const first = Math.fround(numbers[from]!);
  value.X = Math.fround(kind === Kind.Unit2 ? Math.cos(first) : first);
  value.Y = Math.fround(kind === Kind.Unit2 ? Math.sin(first) : numbers[from + 1]!);
  if (kind !== Kind.Unit2) value.Z = Math.fround(numbers[from + 2]!);
  if (kind === Kind.Quaternion) value.W = Math.fround(numbers[from + 3]!);
  return value;
}

function blobValue(type: Type, blob: Blob | undefined, shared: boolean): unknown {
  if (shared && blob?.value !== undefined) return blob.value;
  const value = fromBytes(type, blob?.bytes ?? noBytes);
  if (shared && blob) blob.value = value;
  return value;
}

function fromBytes(type: Type, bytes: Uint8Array): unknown {
  if (type.kind === Kind.String) return toText(bytes);
  if (!type.entry) return bytes.slice();
  try {
    return readCollection(type, type.entry, new Reader(bytes));
  } catch {
    // A collection is decoded only when the game reads it, which is no place to fail: a malformed one is empty.
    return type.key ? new Map() : [];
  }
}

function readCollection(type: Type, entry: Layout, r: Reader): unknown {
  const source = { row: entry.row(), view: View.Owner, smooth: undefined, shared: true };
  const items: unknown[] = [];
  while (r.bit()) {
    check(items.length < type.size, "a number is over its limit");
    readLeaves(r, entry, entry.leaves, source.row);
    const [first, second] = entry.root.children as [Node, Node | undefined];
    const value = build(first, source, undefined);
    items.push(second ? [value, build(second, source, undefined)] : value);
  }
  return type.key ? new Map(items as [unknown, unknown][]) : items;
}

function readLeaves(r: Reader, layout: Layout, leaves: readonly Node[], row: Row): void {
  const blobs: Blob[] = [];
  for (const { type, offset, words } of leaves) {
    for (let i = offset; i < offset + words; i++) row.words[i] = r.bits(layout.bits[i]!);
    if (words) continue;
    const value = type.entry ? readCollection(type, type.entry, r) : fromBytes(type, r.blob(type.size));
    blobs[offset] = { bytes: noBytes, bits: 0, value };
  }
  row.blobs = blobs;
}

/** Reads the `value` of a message or constant. */
export function readValue(r: Reader, layout: Layout): Fields {
  const row = layout.row();
  readLeaves(r, layout, layout.ordered, row);
  return decode(layout, row);
}
