/** A field's type, as the schema describes it. */

import type { Layout } from "./layout.js";
import type { Table } from "./schema.js";

export enum Kind {
  Bool,
  Int,
  Uint,
  Quantised,
  Float32,
  Float64,
  Angle,
  Unit2,
  Unit3,
  Quaternion,
  Entity,
  Constant,
  String,
  Bytes,
  Codec,
  Array,
  Slice,
  Map,
  Struct,
  Vec2,
  Vec3,
  Colour,
}

/** The bits of a field's flags. The first three are its direction. */
export enum Flag {
  Audience = 3,
  /** One of the audiences. */
  ToOwner = 1,
  Once = 4,
  FromOwner = 8,
  Smooth = 16,
  Press = 32,
}

export enum Delta {
  None,
  Last,
  Linear,
}

/** Who the player is to an entity. */
export enum View {
  Other,
  Team,
  Owner,
}

/** Reports whether a view includes the audience in some flags: all, owner, team or others. */
export function visible(flags: number, view: View): boolean {
  return ((0b0111_0101_1001 >> (view * 4 + (flags & Flag.Audience))) & 1) !== 0;
}

export interface Type {
  kind: Kind;
  delta: Delta;
  /** The bits of an integer or direction, the steps of a quantised float, or a length or greatest length. */
  size: number;
  /** The least value of an integer or quantised float, and how far the greatest is above that. */
  base: number;
  extent: number;
  /** The same for an integer that takes two words, or that is not `safe` as a number. */
  big?: { min: bigint; span: bigint; safe: boolean };
  table?: Table;
  item?: Type;
  key?: Type;
  /** One entry of a slice or map. */
  entry?: Layout;
  fields: { name: string; flags: number; type: Type }[];
  /** How many values it holds, itself included, with arrays unrolled. */
  nodes: number;
}
