import { tau } from "../../kit/paint";
import { across, add, cross, dot, scale, sub, unit, type V } from "./math";

/** Red, green and blue from 0 to 1, and then a model's shine or a sprite's opacity. */
export type Paint = readonly [number, number, number, number];
export type Point = readonly [x: number, y: number];

export function paint(hex: number, last = 0): Paint {
  return [(hex >> 16) / 255, ((hex >> 8) & 255) / 255, (hex & 255) / 255, last];
}

/** A vertex is a position, a normal, a place in a texture with its layer, and a paint. */
export const vertexLayout = [3, 3, 3, 4];

/** Collects triangles, anticlockwise from outside. */
export class Shape {
  readonly numbers: number[] = [];
  /** The layer of the texture for what is added next or, in a model, its bone. */
  layer = 0;

  private vertex(at: V, normal: V, color: Paint, u = 0, v = 0): void {
    this.numbers.push(...at, ...normal, u, v, this.layer, ...color);
  }

  /** A rectangle from its lower left corner. The texture is repeated so many times, from an offset along it. */
  quad(corner: V, along: V, up: V, color: Paint, [wide, high]: Point = [1, 1], offset = 0): void {
    const normal = unit(cross(along, up));
    for (const [u, v] of quadCorners) {
      this.vertex(add(add(corner, along, u), up, v), normal, color, offset + u * wide, 1 - v * high);
    }
  }

  /** A box with no bottom. `repeats` says how often the texture fits in a face of some size. */
  box(min: V, max: V, color: Paint, repeats: (width: number, height: number) => Point = () => [1, 1]): void {
    const [x, y, z] = sub(max, min);
    const up: V = [0, y, 0];
    this.quad([min[0], min[1], max[2]], [x, 0, 0], up, color, repeats(x, y));
    this.quad([max[0], min[1], min[2]], [-x, 0, 0], up, color, repeats(x, y));
    this.quad(min, [0, 0, z], up, color, repeats(z, y));
    this.quad([max[0], min[1], max[2]], [0, 0, -z], up, color, repeats(z, y));
    this.quad([min[0], max[1], max[2]], [x, 0, 0], [0, 0, -z], color, repeats(x, z));
  }

  /** Turns a profile of distances along an axis and radii about it. `squash` scales the result about `from`. */
  lathe(from: V, axis: V, profile: Point[], color: Paint, sides = 10, squash: V = [1, 1, 1]): void {
    const [first, second] = across(axis);
    const slope = (i: number): Point => {
      const [a, b] = [profile[i], profile[i + 1]];
      const length = a && b ? Math.hypot(a[1] - b[1], b[0] - a[0]) : 0;
      return a && b && length ? [(a[1] - b[1]) / length, (b[0] - a[0]) / length] : [0, 0];
    };
    for (let ring = 0; ring + 1 < profile.length; ring++) {
      for (let side = 0; side < sides; side++) {
        for (const [u, v] of quadCorners) {
          const angle = ((side + u) / sides) * tau;
          const out = add(scale(first, Math.cos(angle)), second, Math.sin(angle));
          const [far, radius] = profile[ring + v] ?? [0, 0];
          const [own, next] = [slope(ring), slope(ring + 2 * v - 1)];
          const smooth = Number(own[0] * next[0] + own[1] * next[1] > 0.5);
          const normal = unit(add(scale(axis, own[0] + smooth * next[0]), out, own[1] + smooth * next[1]));
          const [x, y, z] = add(scale(axis, far), out, radius);
          this.vertex(add(from, [x * squash[0], y * squash[1], z * squash[2]]), normal, color);
        }
      }
    }
  }

  /** A rod with flat ends. */
  tube(from: V, to: V, radius: number, color: Paint): void {
    const length = Math.hypot(...sub(to, from));
    this.lathe(from, unit(sub(to, from)), pairs([0, 0, 0, radius, length, radius, length, 0]), color, 12);
  }

  /** A tapering rod with round ends. */
  limb(from: V, to: V, thick: number, thin: number, color: Paint): void {
    const end = Math.hypot(...sub(to, from));
    const profile = [-thick, 0, -0.7 * thick, 0.7 * thick, 0, thick, end, thin, end + 0.7 * thin, 0.7 * thin, end + thin, 0];
    this.lathe(from, unit(sub(to, from)), pairs(profile), color, 8);
  }

  /** An ellipsoid, or its upper part from some latitude. */
  ball(centre: V, radii: V, color: Paint, latitude = -Math.PI / 2): void {
    const profile = Array.from({ length: 7 }, (_, i): Point => {
      const angle = latitude + ((Math.PI / 2 - latitude) * i) / 6;
      return [Math.sin(angle), Math.cos(angle)];
    });
    this.lathe(centre, [0, 1, 0], profile, color, 12, radii);
  }

  /** Gives an outline in X and Y a width and bevelled edges. All of the outline must be in sight of its middle. */
  slab(outline: Point[], width: number, color: Paint, z = 0): void {
    const middle = outline.reduce<V>((sum, [x, y]) => add(sum, [x, y, 0], 1 / outline.length), [0, 0, z]);
    const extent = (axis: 0 | 1): number => 2 * Math.max(...outline.map((point) => point[axis] - middle[axis]));
    const bevel = 0.2 * Math.min(width, extent(0), extent(1));
    const inset = (value: number, centre: number): number =>
      value + Math.sign(centre - value) * Math.min(bevel, Math.abs(centre - value) / 2);
    const rim = ([x, y]: Point, side: number): V => [x, y, z + side * (width / 2 - bevel)];
    const face = ([x, y]: Point, side: number): V => [inset(x, middle[0]), inset(y, middle[1]), z + (side * width) / 2];
    const triangle = (a: V, b: V, c: V): void => {
      const normal = unit(cross(sub(b, a), sub(c, a)));
      const outward = dot(normal, sub(a, middle)) >= 0;
      for (const at of outward ? [a, b, c] : [a, c, b]) this.vertex(at, scale(normal, outward ? 1 : -1), color);
    };
    outline.forEach((a, i) => {
      const b = outline[(i + 1) % outline.length] ?? a;
      for (const side of [-1, 1]) {
        triangle(rim(side > 0 ? a : b, side), rim(a, -side), rim(b, -side));
        triangle(rim(a, side), rim(b, side), face(b, side));
        triangle(rim(a, side), face(b, side), face(a, side));
        triangle(face(a, side), face(b, side), add(middle, [0, 0, (side * width) / 2]));
      }
    });
  }

  /** A bevelled box, by its middle and its size. */
  brick([x, y, z]: V, [long, high, wide]: V, color: Paint): void {
    this.slab(rectangle(x - long / 2, y - high / 2, x + long / 2, y + high / 2), wide, color, z);
  }
}

export function pairs(numbers: number[]): Point[] {
  return numbers.flatMap((x, i): Point[] => (i % 2 ? [] : [[x, numbers[i + 1] ?? 0]]));
}

export function rectangle(x0: number, y0: number, x1: number, y1: number): Point[] {
  return pairs([x0, y0, x1, y0, x1, y1, x0, y1]);
}

const quadCorners = pairs([0, 0, 1, 0, 1, 1, 0, 0, 1, 1, 0, 1]);
