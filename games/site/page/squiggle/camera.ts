import type { Vec2, Vec3 } from "tickwire";
import type { Stage } from "../kit";
import { above, dot, moved } from "./space";

const pitch = 0.35;
const distance = 21;
/** What is nearer than this is cut off. */
const near = 1;

/** A point on the screen, with its depth and the pixels that a unit takes there. */
export interface Spot {
  x: number;
  y: number;
  depth: number;
  scale: number;
}

/** A perspective camera that looks down on the player from behind. */
export class Camera {
  right: Vec3 = { X: 1, Y: 0, Z: 0 };
  up: Vec3 = { X: 0, Y: 0, Z: 1 };
  private forward: Vec3 = { X: 0, Y: 1, Z: 0 };
  private target: Vec3 | undefined;
  private position = above({ X: 0, Y: 0 });
  private yaw = 0;
  private wantedYaw = 0;

  constructor(private readonly stage: Stage) {}

  /** The height of the horizon on the screen. */
  get horizon(): number {
    return this.stage.height / 2 - this.focalLength * Math.tan(pitch);
  }

  private get focalLength(): number {
    return Math.min(1.05 * this.stage.height, 1.5 * this.stage.width);
  }

  turn(angle: number): void {
    this.wantedYaw += angle;
  }

  follow(eye: Vec2, dt: number): void {
    const share = 1 - Math.exp(-8 * dt);
    const wanted = above(eye, 2.2);
    const from = this.target ?? wanted;
    this.target = moved(from, moved(wanted, from, -1), share);
    this.yaw += (this.wantedYaw - this.yaw) * share;
    const [sin, cos] = [Math.sin(this.yaw), Math.cos(this.yaw)];
    this.right = { X: cos, Y: sin, Z: 0 };
    this.forward = { X: -sin * Math.cos(pitch), Y: cos * Math.cos(pitch), Z: -Math.sin(pitch) };
    this.up = { X: -sin * Math.sin(pitch), Y: cos * Math.sin(pitch), Z: Math.cos(pitch) };
    this.position = moved(this.target, this.forward, -distance);
  }

  /** Turns a direction on the screen into one on the ground. */
  onGround({ X, Y }: Vec2): Vec2 {
    return { X: X * this.right.X + Y * this.right.Y, Y: X * this.right.Y - Y * this.right.X };
  }

  project(point: Vec3): Spot {
    const offset = moved(point, this.position, -1);
    const depth = dot(offset, this.forward);
    const scale = this.focalLength / Math.max(depth, near);
    const x = this.stage.width / 2 + dot(offset, this.right) * scale;
    return { x, y: this.stage.height / 2 - dot(offset, this.up) * scale, depth, scale };
  }

  /** Adds to the path as much of a line as is in front of the camera. */
  line(from: Vec3, to: Vec3): void {
    const [a, b] = [this.project(from), this.project(to)];
    if (a.depth < near && b.depth < near) return;
    const cut = (): Spot => this.project(moved(from, moved(to, from, -1), (near - a.depth) / (b.depth - a.depth)));
    const [start, end] = [a.depth < near ? cut() : a, b.depth < near ? cut() : b];
    this.stage.context.moveTo(start.x, start.y);
    this.stage.context.lineTo(end.x, end.y);
  }
}
