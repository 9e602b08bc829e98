import type { Point } from "./types";

export type Pair = [number, number];

/** Each has X to the right, and another axis that goes up or down the screen. */
export const planes: Record<string, { axis: 1 | 2; down: boolean }> = {
  XY: { axis: 1, down: false },
  "XY, Y down": { axis: 1, down: true },
  XZ: { axis: 2, down: true },
  "XZ, Z up": { axis: 2, down: false },
};

/** What the map looks at. */
export class Camera {
  plane = "XY";
  centre: Pair = [0, 0];
  /** Pixels for each unit of the world. */
  scale = 5;

  constructor(readonly canvas: HTMLCanvasElement) {}

  get size(): Pair {
    return [this.canvas.clientWidth, this.canvas.clientHeight];
  }

  get axis(): 1 | 2 {
    return planes[this.plane]?.axis ?? 1;
  }

  get #down(): number {
    return planes[this.plane]?.down ? this.scale : -this.scale;
  }

  flatten(at: Point): Pair {
    return [at[0], at[this.axis]];
  }

  /** Leaves the third axis null, for the server to keep. */
  lift([u, v]: Pair): (number | null)[] {
    return this.axis === 1 ? [u, v, null] : [u, null, v];
  }

  /** Returns toScreen as it is now, which reads the layout only once. */
  projection(): (at: Pair) => Pair {
    const [[width, height], [x, y], down] = [this.size, this.centre, this.#down];
    return ([u, v]) => [width / 2 + (u - x) * this.scale, height / 2 + (v - y) * down];
  }

  toWorld([x, y]: Pair): Pair {
    const [width, height] = this.size;
    return [this.centre[0] + (x - width / 2) / this.scale, this.centre[1] + (y - height / 2) / this.#down];
  }

  /** Returns what is in view, and a margin in pixels. */
  bounds(margin = 0): { left: number; right: number; bottom: number; top: number } {
    const [[x, y], [width, height]] = [this.centre, this.size];
    const [across, up] = [(width / 2 + margin) / this.scale, (height / 2 + margin) / this.scale];
    return { left: x - across, right: x + across, bottom: y - up, top: y + up };
  }

  /** Moves so that a point of the world is at a pixel. */
  pin(at: Pair, pixel: Pair): void {
    const now = this.toWorld(pixel);
    this.centre = [this.centre[0] + at[0] - now[0], this.centre[1] + at[1] - now[1]];
  }

  zoom(factor: number, pixel: Pair): void {
    const at = this.toWorld(pixel);
    this.scale = Math.min(Math.max(this.scale * factor, 1e-7), 1e5);
    this.pin(at, pixel);
  }

  fit(low: Point, high: Point): void {
    const [[left, bottom], [right, top], [width, height]] = [this.flatten(low), this.flatten(high), this.size];
    const least = right > left || top > bottom ? 1e-2 : 20;
    this.centre = [(left + right) / 2, (bottom + top) / 2];
    this.scale = Math.min(
      Math.max(width - 90, 50) / Math.max(right - left, least),
      Math.max(height - 60, 50) / Math.max(top - bottom, least),
    );
  }
}
