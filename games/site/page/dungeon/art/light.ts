import type { Vec2 } from "tickwire";
import type { Floor } from "../floor";
import { blank, glow, type Pen } from "./pen";

/** Light is soft, so a few samples a tile are enough. */
const samples = 6;
const ambient = [50, 52, 84];

/** What the scene is multiplied by: torches and lava, worked out once with their shadows, and the lights that move. */
export class Light {
  private readonly fixed: Pen;
  private readonly frame: Pen;

  constructor(private readonly floor: Floor) {
    const [width, height] = [floor.width * samples, floor.height * samples];
    this.fixed = blank(width, height);
    this.frame = blank(width, height);
    const image = this.fixed.createImageData(width, height);
    const sums = Float32Array.from(image.data, (_, i) => ambient[i % 4] ?? 255);
    for (const { X, Y } of floor.find("T")) {
      const out = floor.isFace(X, Y) ? { X, Y: Y + 0.6 } : { X: X + (floor.isWall(X + 1, Y) ? -0.6 : 0.6), Y };
      this.shine(sums, out, 7.5, [330, 175, 56]);
    }
    for (const pool of floor.find("~")) this.shine(sums, pool, 3.6, [150, 50, 10]);
    for (const hallowed of floor.find(",")) this.shine(sums, hallowed, 2.5, [3, 8, 9]);
    image.data.set(sums.map((sum, i) => (i % 4 === 3 ? 255 : 255 * (1 - Math.exp(-sum / 170))))); // clipping would shift hues
    this.fixed.putImageData(image, 0, 0);
  }

  begin(): void {
    this.frame.resetTransform();
    this.frame.drawImage(this.fixed.canvas, 0, 0);
    this.frame.scale(samples, samples);
  }

  add(at: Vec2, radius: number, colour: string, strength: number): void {
    glow(this.frame, at.X, at.Y, radius, colour, strength);
  }

  apply(pen: Pen): void {
    pen.globalCompositeOperation = "multiply";
    pen.drawImage(this.frame.canvas, 0, 0, this.floor.width, this.floor.height);
    pen.globalCompositeOperation = "source-over";
  }

  private shine(sums: Float32Array, from: Vec2, radius: number, colour: number[]): void {
    const { width, height } = this.fixed.canvas;
    const first = (centre: number): number => Math.max(0, Math.floor((centre - radius) * samples));
    for (let row = first(from.Y); row < Math.min(height, (from.Y + radius) * samples); row++) {
      for (let column = first(from.X); column < Math.min(width, (from.X + radius) * samples); column++) {
        const [x, y] = [(column + 0.5) / samples - from.X, (row + 0.5) / samples - from.Y];
        const gap = Math.hypot(x, y);
        if (gap >= radius) continue;
        const strength = (1 - gap / radius) ** 2 * this.passes(from, x, y, gap);
        for (const [channel, value] of colour.entries()) {
          const i = 4 * (row * width + column) + channel;
          sums[i] = (sums[i] ?? 0) + value * strength;
        }
      }
    }
  }

  /** The share of light that gets along a line. It fades within walls, which lights their faces and softens shadows. */
  private passes(from: Vec2, x: number, y: number, gap: number): number {
    const step = 0.2;
    let share = 1;
    for (let along = step; along < gap && share > 0.02; along += step) {
      const [u, v] = [from.X + (x * along) / gap, from.Y + (y * along) / gap];
      if (this.floor.isWall(u, v)) share *= this.floor.isFace(u, v) ? 0.96 : 0.72;
    }
    return share;
  }
}
