import { tau } from "../kit/paint";

/** The fields of squiggle's Ball that shape it. */
export interface Waves {
  Vertices: number;
  Amp1: number;
  Freq1: number;
  Repeats1: number;
  Amp2: number;
  Freq2: number;
  Repeats2: number;
}

/** Returns the vertices of a ball's outline at `t` seconds, around a circle of radius 1. */
export function outline(ball: Waves, t: number): [x: number, y: number][] {
  return Array.from({ length: ball.Vertices }, (_, i) => {
    const theta = (tau * i) / ball.Vertices;
    const r =
      1 +
      ball.Amp1 * Math.sin(tau * t * ball.Freq1 + theta * ball.Repeats1) +
      ball.Amp2 * Math.sin(tau * t * ball.Freq2 + theta * ball.Repeats2);
    return [r * Math.cos(theta), r * Math.sin(theta)];
  });
}
