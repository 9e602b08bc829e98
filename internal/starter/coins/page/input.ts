import type { Vec2 } from "tickwire";
import { canvas, toArena } from "./draw";
import type { Move, Runner } from "./game";

const keys = new Set<string>();
let pointer: Vec2 | undefined;

addEventListener("keydown", (event) => keys.add(event.code));
addEventListener("keyup", (event) => keys.delete(event.code));
// A key that is let go in another tab sends no keyup.
addEventListener("blur", () => keys.clear());
for (const type of ["pointerdown", "pointermove", "pointerup", "pointerleave"] as const) {
  canvas.addEventListener(type, (event) => {
    pointer = event.buttons && type !== "pointerleave" ? toArena(event) : undefined;
  });
}

/** Only the direction of a move counts, since the rules set the speed. */
export function steer(runner: Runner | undefined): Move {
  if (pointer && runner) {
    return { X: Math.trunc(3 * (pointer.X - runner.Pos.X)), Y: Math.trunc(3 * (pointer.Y - runner.Pos.Y)) };
  }
  const held = (...codes: string[]): number => Number(codes.some((code) => keys.has(code)));
  return { X: held("ArrowRight", "KeyD") - held("ArrowLeft", "KeyA"), Y: held("ArrowDown", "KeyS") - held("ArrowUp", "KeyW") };
}
