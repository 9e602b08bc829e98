import type { Loose, Shape } from "./types";

/** Returns the nearest thing to zero that a shape allows. */
export function blank(shape: Shape): Loose {
  const fields = shape.fields ?? [];
  switch (shape.sort) {
    case "bool":
      return false;
    case "int":
    case "float":
    case "angle":
      return Math.min(Math.max(0, shape.min ?? 0), shape.max ?? Infinity);
    case "duration":
      return Math.max(0, shape.min ?? 0) ? `${shape.min}ns` : "0s";
    case "vec2":
    case "vec3":
      return fields.map((axis, i) => (shape.unit && i === 0 ? 1 : blank(axis)));
    case "quat":
      return [0, 0, 0, 1];
    case "color":
      return "#ffffffff";
    case "array":
      return Array.from({ length: shape.maxLength ?? 0 }, () => blank(shape.element as Shape));
    case "list":
      return [];
    case "map":
      return {};
    case "struct":
      // Only its own type knows what an encoded field's zero looks like.
      return Object.fromEntries(
        fields.filter(({ sort }) => !["text", "binary", "opaque"].includes(sort)).map((f) => [f.name, blank(f)]),
      );
  }
  return "";
}

export function entriesOf(value: Loose | undefined): [string, Loose][] {
  return typeof value === "object" && value !== null ? Object.entries(value) : [];
}

function indexOf(step: string): number {
  return "XYZ".includes(step) ? "XYZ".indexOf(step) : Number(step);
}

export function partOf(whole: Loose | undefined, [step, ...rest]: string[]): Loose | undefined {
  if (step === undefined) return whole;
  return partOf(Array.isArray(whole) ? whole[indexOf(step)] : new Map(entriesOf(whole)).get(step), rest);
}

/** Returns a copy with the part at a path replaced. */
export function withPart(whole: Loose | undefined, [step, ...rest]: string[], value: Loose): Loose {
  if (step === undefined) return value;
  if (Array.isArray(whole)) {
    const at = indexOf(step);
    return whole.with(at, withPart(whole[at], rest, value));
  }
  const entries = new Map(entriesOf(whole));
  return Object.fromEntries(entries.set(step, withPart(entries.get(step), rest, value)));
}

const degree = Math.PI / 180;

/** Returns a quaternion as degrees about X, then Y, then Z. */
export function toEuler([x = 0, y = 0, z = 0, w = 1]: number[]): number[] {
  const sine = 2 * (w * y - z * x);
  // Looking straight along the axis, X and Z are one turn.
  if (Math.abs(sine) > 0.999999) return [0, 90 * Math.sign(sine), (2 * Math.atan2(z, w)) / degree];
  return [
    Math.atan2(2 * (w * x + y * z), 1 - 2 * (x * x + y * y)),
    Math.asin(sine),
    Math.atan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z)),
  ].map((angle) => angle / degree);
}

export function fromEuler(angles: number[]): number[] {
  const [sx = 0, sy = 0, sz = 0] = angles.map((angle) => Math.sin((angle * degree) / 2));
  const [cx = 1, cy = 1, cz = 1] = angles.map((angle) => Math.cos((angle * degree) / 2));
  return [sx * cy * cz - cx * sy * sz, cx * sy * cz + sx * cy * sz, cx * cy * sz - sx * sy * cz, cx * cy * cz + sx * sy * sz];
}
