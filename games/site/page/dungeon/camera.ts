import type { Vec2 } from "tickwire";
import type { Stage } from "../kit";
import { clamp } from "./art/pen";
import { distance, type Floor } from "./floor";

/** Together these keep the screen's corners within the game's view radius. */
const halfDiagonal = 14.8;
const mostLean = 3.5;

export class Camera {
  /** CSS pixels to a tile. */
  scale = 1;
  private centre: Vec2 = { X: -100, Y: -100 };

  constructor(
    private readonly stage: Stage,
    private readonly floor: Floor,
  ) {}

  /** Follows the hero, leaning away from the map's edges. */
  follow(hero: Vec2, dt: number): void {
    const { width, height } = this.stage;
    this.scale = Math.ceil(Math.max(38, Math.hypot(width, height) / 2 / halfDiagonal));
    const lean = (at: number, half: number, size: number): number =>
      at + clamp(clamp(at, half, size - half) - at, -mostLean, mostLean);
    const goal = {
      X: lean(hero.X, width / 2 / this.scale - 0.5, this.floor.width),
      Y: lean(hero.Y + 0.5, height / 2 / this.scale - 2.5, this.floor.height),
    };
    const share = distance(goal, this.centre) > 8 ? 1 : 1 - Math.exp(-10 * dt);
    this.centre = { X: this.centre.X + (goal.X - this.centre.X) * share, Y: this.centre.Y + (goal.Y - this.centre.Y) * share };
  }

  /** The world's origin falls on a whole pixel, which keeps the stonework sharp. */
  toScreen({ X, Y }: Vec2): Vec2 {
    const whole = (length: number): number => Math.round(length * devicePixelRatio) / devicePixelRatio;
    return {
      X: whole(this.stage.width / 2 - this.centre.X * this.scale) + X * this.scale,
      Y: whole(this.stage.height / 2 - this.centre.Y * this.scale) + Y * this.scale,
    };
  }

  toWorld({ X, Y }: Vec2): Vec2 {
    const origin = this.toScreen({ X: 0, Y: 0 });
    return { X: (X - origin.X) / this.scale, Y: (Y - origin.Y) / this.scale };
  }

  shows({ X, Y }: Vec2): boolean {
    const margin = 3;
    return (
      Math.abs(X - this.centre.X) < this.stage.width / 2 / this.scale + margin &&
      Math.abs(Y - this.centre.Y) < this.stage.height / 2 / this.scale + margin
    );
  }
}
