/** Turns the words of kinds 1 to 9 into numbers and back. A Unit2 is its angle here. */

import { clamp, lowBits, mod, signed } from "./bits.js";
import type { Node } from "./layout.js";
import { Kind } from "./type.js";

const cast = new DataView(new ArrayBuffer(8));
const scratch = new Float64Array(4);
const turn = 2 * Math.PI;

export function wideInteger({ type, offset, words: count }: Node, words: Uint32Array): bigint {
  const { min, span } = type.big as { min: bigint; span: bigint };
  const raw = BigInt(words[offset]!) | (count > 1 ? BigInt(words[offset + 1]!) << 32n : 0n);
  return min + (raw < span ? raw : span);
}

export function setWideInteger({ type, offset, words: count }: Node, words: Uint32Array, value: bigint): void {
  const { min, span } = type.big as { min: bigint; span: bigint };
  const raw = value < min ? 0n : value < min + span ? value - min : span;
  words[offset] = Number(raw & 0xffffffffn);
  if (count > 1) words[offset + 1] = Number(raw >> 32n);
}

/** Writes a leaf's numbers to `out`, from `to` on. */
export function toNumbers(leaf: Node, words: Uint32Array, out: Float64Array, to: number): void {
  const { type, offset } = leaf;
  const a = words[offset]!;
  switch (leaf.kind) {
    case Kind.Quantised:
      out[to] = type.base + (Math.min(a, type.size) * type.extent) / type.size;
      break;
    case Kind.Angle:
    case Kind.Unit2:
      out[to] = signed(a, type.size) / ((1 << type.size) / turn);
      break;
    case Kind.Float32:
      cast.setUint32(0, a);
      out[to] = cast.getFloat32(0);
      break;
    case Kind.Float64:
      cast.setUint32(0, words[offset + 1]!);
      cast.setUint32(4, a);
      out[to] = cast.getFloat64(0);
      break;
    case Kind.Unit3:
      toUnit3(leaf, words, out, to);
      break;
    case Kind.Quaternion:
      toQuaternion(leaf, words, out, to);
      break;
    default:
      out[to] = type.big ? Number(wideInteger(leaf, words)) : type.base + Math.min(a, type.extent);
  }
}

function toShare(word: number, bits: number): number {
  const most = (1 << bits) - 2;
  return Math.min(word, most) / (most / 2) - 1;
}

function fromShare(share: number, bits: number): number {
  const most = (1 << bits) - 2;
  return clamp(Math.floor((share + 1) * (most / 2) + 0.5), 0, most);
}

/** Gives one coordinate of a point of an octahedron's lower half, folded over the upper, or the other way. */
function fold(own: number, other: number): number {
  return (1 - Math.abs(other)) * (own < 0 || Object.is(own, -0) ? -1 : 1);
}

function toUnit3({ type, offset }: Node, words: Uint32Array, out: Float64Array, to: number): void {
  const u = toShare(words[offset]!, type.size);
  const v = toShare(words[offset + 1]!, type.size);
  const z = 1 - Math.abs(u) - Math.abs(v);
  const x = z < 0 ? fold(u, v) : u;
  const y = z < 0 ? fold(v, u) : v;
  const length = Math.sqrt(x * x + y * y + z * z);
  out[to] = x / length;
  out[to + 1] = y / length;
  out[to + 2] = z / length;
}

function toQuaternion({ type, offset }: Node, words: Uint32Array, out: Float64Array, to: number): void {
  const largest = words[offset]!;
  let rest = 1;
  for (let i = 1; i < 4; i++) {
    const member = toShare(words[offset + i]!, type.size) / Math.SQRT2;
    out[to + ((largest + i) & 3)] = member;
    rest -= member * member;
  }
  out[to + largest] = Math.sqrt(Math.max(rest, 0));
  if (rest < 0) for (let i = to; i < to + 4; i++) out[i] = out[i]! / Math.sqrt(1 - rest);
}

/** Sets the word, or words, nearest to a leaf's one number. */
export function fromNumber({ kind, type, offset }: Node, words: Uint32Array, value: number): void {
  switch (kind) {
    case Kind.Quantised:
      words[offset] = clamp(Math.floor((value - type.base) * (type.size / type.extent) + 0.5), 0, type.size);
      break;
    case Kind.Angle:
    case Kind.Unit2:
      // The large addend rounds as it does on the server, which decides near-ties.
      words[offset] = lowBits(value * ((1 << type.size) / turn) + (2 ** 40 + 0.5), type.size);
      break;
    case Kind.Float32:
      cast.setFloat32(0, value);
      words[offset] = cast.getUint32(0);
      break;
    case Kind.Float64:
      cast.setFloat64(0, value);
      words[offset] = cast.getUint32(4);
      words[offset + 1] = cast.getUint32(0);
      break;
    default:
      words[offset] = clamp(Math.round(value) - type.base, 0, type.extent);
  }
}

/** Sets the words nearest to a Unit3 or a quaternion of any length. Words that already give that value stay. */
export function fromDirection(leaf: Node, words: Uint32Array, members: readonly number[]): void {
  toNumbers(leaf, words, scratch, 0);
  if (members.every((member, i) => member === Math.fround(scratch[i]!))) return;
  const { offset } = leaf;
  const bits = leaf.type.size;
  const length = Math.sqrt(members.reduce((sum, member) => sum + member * member, 0));
  const usable = length > 0 && length < Infinity;
  if (leaf.kind === Kind.Unit3) {
    const [x = 0, y = 0, z = 0] = usable ? members : [0, 0, 1];
    const sum = Math.abs(x) + Math.abs(y) + Math.abs(z);
    words[offset] = fromShare(z < 0 ? fold(x, y / sum) : x / sum, bits);
    words[offset + 1] = fromShare(z < 0 ? fold(y, x / sum) : y / sum, bits);
    return;
  }
  const q = usable ? members.map((member) => member / length) : [0, 0, 0, 1];
  const largest = q.reduce((best, member, i) => (Math.abs(member) > Math.abs(q[best]!) ? i : best), 0);
  const scale = q[largest]! < 0 ? -Math.SQRT2 : Math.SQRT2;
  words[offset] = largest;
  for (let i = 1; i < 4; i++) words[offset + i] = fromShare(q[(largest + i) & 3]! * scale, bits);
}

/** Gives the same direction as an angle from −π up to π. */
export function wrapAngle(angle: number): number {
  return angle >= -Math.PI && angle < Math.PI ? angle : mod(angle + Math.PI, turn) - Math.PI;
}
