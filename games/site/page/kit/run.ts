import type { Vec2 } from "tickwire";
import { clamp } from "./paint";

const { fround } = Math;

/**
 * Moves and turns a runner as the Go rules of plaza and squiggle do. It rounds wherever they hold a float32, or the two
 * would now and then land on different steps of the position, and the server would correct the client.
 */
export function run(runner: { Pos: Vec2; Heading: number }, dir: Vec2, stride: number, least: number, most: number): void {
  if (dir.X === 0 && dir.Y === 0) return;
  const scale = fround(fround(stride) / Math.max(1, fround(Math.sqrt(dir.X * dir.X + dir.Y * dir.Y))));
  const along = (axis: keyof Vec2): number => clamp(fround(runner.Pos[axis] + fround(dir[axis] * scale)), least, most);
  runner.Pos = { X: along("X"), Y: along("Y") };
  runner.Heading = fround(Math.atan2(dir.Y, dir.X));
}
