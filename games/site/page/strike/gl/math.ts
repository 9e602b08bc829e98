import type { Vec3 } from "tickwire";

export type V = readonly [x: number, y: number, z: number];

export const vec = ({ X, Y, Z }: Vec3): V => [X, Y, Z];
/** Returns a + b × times. */
export const add = (a: V, b: V, times = 1): V => [a[0] + b[0] * times, a[1] + b[1] * times, a[2] + b[2] * times];
export const sub = (a: V, b: V): V => add(a, b, -1);
export const scale = (a: V, by: number): V => [a[0] * by, a[1] * by, a[2] * by];
export const dot = (a: V, b: V): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const cross = (a: V, b: V): V => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
export const distance = (a: V, b: V): number => Math.hypot(...sub(a, b));
export const unit = (a: V): V => scale(a, 1 / (Math.hypot(...a) || 1));
export const mix = (a: number, b: number, share: number): number => a + (b - a) * share;
/** Moves a value towards a goal, at the same pace whatever the frame rate. */
export const ease = (value: number, goal: number, rate: number, dt: number): number => mix(goal, value, Math.exp(-rate * dt));
export const wrap = (angle: number): number => Math.atan2(Math.sin(angle), Math.cos(angle));

/** Two unit vectors at right angles to a unit vector, and to each other. */
export function across(axis: V): [V, V] {
  const first = unit(cross(Math.abs(axis[1]) < 0.9 ? [0, 1, 0] : [1, 0, 0], axis));
  return [first, cross(axis, first)];
}

/** A place and a facing. As in the rules, X is ahead, Y up and Z to the right. Each step is in the pose's own axes. */
export class Pose {
  constructor(
    readonly at: V = [0, 0, 0],
    readonly ahead: V = [1, 0, 0],
    readonly up: V = [0, 1, 0],
    readonly right: V = [0, 0, 1],
  ) {}

  point(x: number, y: number, z: number): V {
    return add(add(add(this.at, this.ahead, x), this.up, y), this.right, z);
  }

  move(x: number, y: number, z: number): Pose {
    return new Pose(this.point(x, y, z), this.ahead, this.up, this.right);
  }

  sized(by: number): Pose {
    return new Pose(this.at, scale(this.ahead, by), scale(this.up, by), scale(this.right, by));
  }

  yaw(angle: number): Pose {
    const [ahead, right] = turn(this.ahead, this.right, angle);
    return new Pose(this.at, ahead, this.up, right);
  }

  pitch(angle: number): Pose {
    return new Pose(this.at, ...turn(this.ahead, this.up, angle), this.right);
  }

  roll(angle: number): Pose {
    return new Pose(this.at, this.ahead, ...turn(this.up, this.right, angle));
  }

  /** Pitches about a joint at some height. */
  bend(height: number, angle: number): Pose {
    return this.move(0, height, 0).pitch(angle).move(0, -height, 0);
  }
}

function turn(a: V, b: V, angle: number): [V, V] {
  const [sin, cos] = [Math.sin(angle), Math.cos(angle)];
  return [add(scale(a, cos), b, sin), add(scale(b, cos), a, -sin)];
}
