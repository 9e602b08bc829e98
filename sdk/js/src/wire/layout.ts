/** Flattens a struct into leaves, words and parts. */

import { noBytes } from "./bits.js";
import { Delta, Flag, Kind, type Type, View, visible } from "./type.js";

enum Limit {
  PartWords = 8,
}

/** A value at one place in a struct. */
export interface Node {
  readonly type: Type;
  readonly kind: Kind;
  readonly name: string;
  /** Gathered from all the fields on the way to it. */
  readonly flags: number;
  readonly children: readonly Node[];
  /** A leaf's first word, or its blob's number. */
  offset: number;
  /** How many words a leaf has: none for a blob. */
  words: number;
  /** Where its numbers start among the smooth ones, or −1. */
  smooth: number;
}

export interface Part {
  readonly flags: number;
  /** Its words are from `first` up to `end`. */
  first: number;
  end: number;
  readonly blob: Node | undefined;
  readonly leaves: Node[];
}

/** A string's bytes, or a collection's bits. Blobs never change, so rows share them and what they decode to. */
export interface Blob {
  readonly bytes: Uint8Array;
  /** The length without padding, if it was encoded here. */
  readonly bits: number;
  value: unknown;
}

/** An empty blob may be undefined. */
export type Blobs = readonly (Blob | undefined)[];

/** A struct's value as it is on the wire. Its `blobs` are replaced, never changed. */
export interface Row {
  readonly words: Uint32Array;
  blobs: Blobs;
}

export const noBlobs: Blobs = [];
const noChildren: readonly Node[] = [];

/** Gives the bits and the delta of each of a leaf's words. */
function wordsOf({ kind, delta, size }: Type): [number, Delta][] {
  const word: [number, Delta] = [size, delta];
  switch (kind) {
    case Kind.Bool:
      return [[1, Delta.None]];
    case Kind.Int:
    case Kind.Uint:
      return size > 32
        ? [
            [32, delta],
            [size - 32, Math.min(delta, Delta.Last)],
          ]
        : [word];
    case Kind.Quantised:
      return [[32 - Math.clz32(size), delta]];
    case Kind.Float32:
      return [[32, delta]];
    case Kind.Float64:
      return [
        [32, Delta.None],
        [32, delta],
      ];
    case Kind.Angle:
    case Kind.Unit2:
      return [word];
    case Kind.Unit3:
      return [word, word];
    case Kind.Quaternion:
      return [[2, Delta.None], word, word, word];
    case Kind.Entity:
      return [
        [24, Delta.None],
        [24, Delta.None],
      ];
    case Kind.Constant:
      return [[16, Delta.None]];
    default:
      return [];
  }
}

/** How many numbers stand for a leaf of kinds 1 to 9. */
export function numbersIn(kind: Kind): number {
  return kind === Kind.Quaternion ? 4 : kind === Kind.Unit3 ? 3 : 1;
}

/** The number of zeros that announces a whole word in a delta. */
export function escapeOf(bits: number, delta: Delta): number {
  return Math.min(bits >> 1, delta === Delta.None ? 1 : 10);
}

export class Layout {
  declare readonly root: Node;
  /** In their declared order. */
  readonly leaves: Node[] = [];
  readonly parts: Part[] = [];
  /** The leaves part by part, which is their order in a value. */
  declare readonly ordered: Node[];
  readonly smooth: Node[] = [];
  /** By view, the parts that a statement has, and those that a delta has. */
  declare readonly stated: Part[][];
  declare readonly changing: Part[][];
  /** By word. Words are numbered part by part. */
  readonly bits: number[] = [];
  readonly escapes: number[] = [];
  readonly linear: boolean[] = [];
  declare readonly width: number;
  /** The revision's word, or −1. */
  readonly revision: number = -1;
  blobs = 0;
  numbers = 0;
  /** A row for passing use, which the next user overwrites. */
  declare readonly scratch: Row;
  declare readonly name: string;
  declare readonly index: number;

  constructor(name: string, index: number, type: Type) {
    this.name = name;
    this.index = index;
    this.root = this.#flatten(type, name, 0);
    this.#group();
    for (const part of this.parts) {
      part.first = this.bits.length;
      for (const leaf of part.leaves) {
        leaf.offset = part.blob ? this.blobs++ : this.bits.length;
        for (const [bits, delta] of wordsOf(leaf.type)) this.#addWord(bits, delta);
      }
      part.end = this.bits.length;
    }
    if (this.leaves.some((leaf) => leaf.flags & Flag.FromOwner)) {
      this.revision = this.bits.length;
      this.#addWord(16, Delta.Last);
      this.parts.push({ flags: Flag.ToOwner, first: this.revision, end: this.revision + 1, blob: undefined, leaves: [] });
    }
    this.width = this.bits.length;
    this.scratch = this.row();
    this.ordered = this.parts.flatMap((part) => part.leaves);
    this.stated = [View.Other, View.Team, View.Owner].map((view) => this.parts.filter((part) => visible(part.flags, view)));
    this.changing = this.stated.map((parts) => parts.filter((part) => !(part.flags & Flag.Once)));
  }

  row(): Row {
    return { words: new Uint32Array(this.width), blobs: noBlobs };
  }

  #addWord(bits: number, delta: Delta): void {
    this.bits.push(bits);
    this.escapes.push(escapeOf(bits, delta));
    this.linear.push(delta === Delta.Linear);
  }

  #flatten(type: Type, name: string, flags: number): Node {
    const { kind, item } = type;
    let children = noChildren;
    if (kind === Kind.Array && item) {
      children = Array.from({ length: type.size }, () => this.#flatten(item, name, flags));
    } else if (kind >= Kind.Struct) {
      children = type.fields.map((field) => this.#flatten(field.type, field.name, field.flags | flags));
    }
    const node = { type, kind, name, flags, children, offset: 0, words: wordsOf(type).length, smooth: -1 };
    if (children === noChildren) this.leaves.push(node);
    if (flags & Flag.Smooth && kind >= Kind.Int && kind <= Kind.Quaternion) {
      node.smooth = this.numbers;
      this.numbers += numbersIn(kind);
      this.smooth.push(node);
    }
    return node;
  }

  /** Puts the leaves into parts. Until words are numbered, a part's `end` counts its own. */
  #group(): void {
    const newest: (Part | undefined)[] = [];
    for (const leaf of this.leaves) {
      const flags = leaf.flags & (Flag.Audience | Flag.Once | Flag.FromOwner);
      let part = newest[flags];
      if (!leaf.words || !part || part.end + leaf.words > Limit.PartWords) {
        part = { flags, first: 0, end: 0, blob: leaf.words ? undefined : leaf, leaves: [] };
        this.parts.push(part);
        if (leaf.words) newest[flags] = part;
      }
      part.end += leaf.words;
      part.leaves.push(leaf);
    }
  }
}

export function sameBlob(a: Blob | undefined, b: Blob | undefined): boolean {
  const x = a?.bytes ?? noBytes;
  const y = b?.bytes ?? noBytes;
  return x === y || (x.length === y.length && x.every((byte, i) => byte === y[i]));
}

export function withBlob(blobs: Blobs, index: number, blob: Blob | undefined): Blobs {
  if (blobs[index] === blob) return blobs;
  const changed = [...blobs];
  changed[index] = blob;
  return changed;
}

export function copyRow(from: Row, to: Row): Row {
  for (let i = 0; i < from.words.length; i++) to.words[i] = from.words[i]!;
  to.blobs = from.blobs;
  return to;
}

/** Reports whether two rows agree in the leaves of some parts. */
export function sameParts(parts: readonly Part[], a: Row, b: Row): boolean {
  for (const { first, end, blob, leaves } of parts) {
    if (!leaves.length) continue;
    if (blob && !sameBlob(a.blobs[blob.offset], b.blobs[blob.offset])) return false;
    for (let i = first; i < end; i++) if (a.words[i]! !== b.words[i]!) return false;
  }
  return true;
}

/** Copies the parts that the owner writes. */
export function copyOwned(layout: Layout, from: Row, to: Row): Row {
  for (const { flags, first, end, blob } of layout.parts) {
    if (!(flags & Flag.FromOwner)) continue;
    if (blob) to.blobs = withBlob(to.blobs, blob.offset, from.blobs[blob.offset]);
    for (let i = first; i < end; i++) to.words[i] = from.words[i]!;
  }
  return to;
}
