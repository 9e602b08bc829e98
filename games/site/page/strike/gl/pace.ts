import { clamp } from "../../kit/paint";

/** Frames slower than the first, in milliseconds, lower the resolution. Ones quicker than the second raise it. */
const [slow, quick] = [24, 17.5];

/** Chooses the resolution that keeps frames quick. */
export class Pace {
  private frames: number[] = [];
  private last = performance.now();
  private judged = this.last;
  private mayRise = 0;

  private density: number;
  private readonly fewestPixels: number;

  constructor(software: boolean) {
    this.density = software ? 0.5 : devicePixelRatio;
    // A real chip may be slow only because the screen is held to 30 frames a second, so it keeps a fair picture.
    this.fewestPixels = software ? 400 * 225 : 854 * 480;
  }

  /** Call it once in each frame. It returns pixels for each CSS pixel. */
  next(automatic: boolean): number {
    const now = performance.now();
    this.frames.push(now - this.last);
    this.last = now;
    if (now - this.judged > 700 && this.frames.length > 2) {
      const usual = this.frames.sort((a, b) => a - b)[this.frames.length >> 1] ?? 0;
      if (usual > slow) {
        this.density *= Math.max(Math.sqrt(quick / usual), 0.6);
        this.mayRise = now + 10_000; // or it would swing to and fro
      } else if (usual < quick && now > this.mayRise) this.density *= 1.1;
      this.frames = [];
      this.judged = now;
    }
    const most = Math.min(devicePixelRatio, 2);
    this.density = clamp(this.density, Math.sqrt(this.fewestPixels / (innerWidth * innerHeight || 1)), most);
    return automatic ? this.density : most;
  }
}
