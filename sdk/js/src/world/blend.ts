/** Arithmetic on the numbers of a component's smooth leaves. */

import { clamp } from "../wire/bits.js";
import { type Layout, numbersIn, type Row } from "../wire/layout.js";
import { toNumbers, wrapAngle } from "../wire/numbers.js";
import { Kind } from "../wire/type.js";

const isAngle = (kind: Kind): boolean => kind === Kind.Angle || kind === Kind.Unit2;

export function smoothNumbers(layout: Layout, row: Row, out: Float64Array): Float64Array {
  for (const leaf of layout.smooth) toNumbers(leaf, row.words, out, leaf.smooth);
  return out;
}

function dot(a: Float64Array, b: Float64Array, first: number, end: number): number {
  let sum = 0;
  for (let i = first; i < end; i++) sum += a[i]! * b[i]!;
  return sum;
}

/** Moves `from` a share of the way to `to`. */
export function blend(layout: Layout, from: Float64Array, to: Float64Array, share: number): void {
  for (const { kind, smooth } of layout.smooth) {
    if (kind >= Kind.Unit3) turn(from, to, smooth, kind, share);
    else {
      const step = to[smooth]! - from[smooth]!;
      if (Number.isFinite(step)) from[smooth] = from[smooth]! + (isAngle(kind) ? wrapAngle(step) : step) * share;
    }
  }
}

/** Turns at an even speed on the sphere. A quaternion and its negative are one rotation, so it takes the nearer. */
function turn(from: Float64Array, to: Float64Array, first: number, kind: Kind, share: number): void {
  const end = first + numbersIn(kind);
  const cosine = dot(from, to, first, end);
  const sign = kind === Kind.Quaternion && cosine < 0 ? -1 : 1;
  const angle = Math.acos(clamp(cosine * sign, -1, 1));
  const sine = Math.sin(angle);
  if (sine < 1e-6) return;
  const kept = Math.sin((1 - share) * angle) / sine;
  const taken = (sign * Math.sin(share * angle)) / sine;
  for (let i = first; i < end; i++) from[i] = from[i]! * kept + to[i]! * taken;
}

/** Adds to `error` how far `shown` is from `right`, after scaling it by `left`. */
export function addError(layout: Layout, error: Float64Array, left: number, shown: Float64Array, right: Float64Array): void {
  for (const { kind, smooth } of layout.smooth) {
    const end = smooth + numbersIn(kind);
    const sign = kind === Kind.Quaternion && dot(shown, right, smooth, end) < 0 ? -1 : 1;
    for (let i = smooth; i < end; i++) {
      const sum = (error[i]! * left + shown[i]!) * sign - right[i]!;
      error[i] = !Number.isFinite(sum) ? 0 : isAngle(kind) ? wrapAngle(sum) : sum;
    }
  }
}

/** Brings blended numbers back to what their fields can hold. */
export function settle(layout: Layout, numbers: Float64Array): void {
  for (const { kind, smooth, type } of layout.smooth) {
    const value = numbers[smooth]!;
    if (kind <= Kind.Quantised) {
      numbers[smooth] = clamp(kind === Kind.Quantised ? value : Math.round(value), type.base, type.base + type.extent);
    } else if (isAngle(kind)) numbers[smooth] = wrapAngle(value);
    else if (kind >= Kind.Unit3) {
      const end = smooth + numbersIn(kind);
      const length = Math.sqrt(dot(numbers, numbers, smooth, end)) || 1;
      for (let i = smooth; i < end; i++) numbers[i] = numbers[i]! / length;
    }
  }
}
