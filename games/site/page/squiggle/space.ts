import type { Quat, Vec2, Vec3 } from "tickwire";

/** Returns `from` moved along a direction by a distance. */
export function moved(from: Vec3, along: Vec3, by: number): Vec3 {
  return { X: from.X + along.X * by, Y: from.Y + along.Y * by, Z: from.Z + along.Z * by };
}

export function dot(a: Vec3, b: Vec3): number {
  return a.X * b.X + a.Y * b.Y + a.Z * b.Z;
}

export function above({ X, Y }: Vec2, Z = 0): Vec3 {
  return { X, Y, Z };
}

/** Returns where a rotation takes +X and +Z, which span a ball's outline. */
export function axes({ X, Y, Z, W }: Quat): { right: Vec3; up: Vec3 } {
  return {
    right: { X: 1 - 2 * (Y * Y + Z * Z), Y: 2 * (X * Y + W * Z), Z: 2 * (X * Z - W * Y) },
    up: { X: 2 * (X * Z + W * Y), Y: 2 * (Y * Z - W * X), Z: 1 - 2 * (X * X + Y * Y) },
  };
}
