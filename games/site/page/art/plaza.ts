import { arrowhead, circle, clamp, glow, noise, tau } from "../kit/paint";
import { palette } from "../kit/palette";
import type { Stage } from "../kit/stage";

/** A crowd, lit where one player's scope passes over it. */
export function drawPlaza(stage: Stage, time: number): void {
  const context = stage.begin("#0b1119");
  const { width, height } = stage;
  const radius = height * 0.36;
  const path = (t: number): [number, number] => [
    width * (0.5 + 0.2 * Math.sin(t * 0.45)),
    height * (0.5 + 0.1 * Math.sin(t * 0.9)),
  ];
  const [x, y] = path(time);
  glow(context, x, y, radius, "#5fe3c030", "#5fe3c014");
  context.strokeStyle = palette.mint;
  context.stroke();

  for (let i = 0; i < (width * height) / 330; i++) {
    const turn = (noise(i, 0) < 0.5 ? -1 : 1) * (0.12 + 0.2 * noise(i, 1));
    const angle = tau * noise(i, 2) + turn * time;
    const walkerX = (width + 60) * noise(i, 3) - 30 + 30 * Math.cos(angle);
    const walkerY = (height + 60) * noise(i, 4) - 30 + 30 * Math.sin(angle);
    const lit = clamp((radius - Math.hypot(walkerX - x, walkerY - y)) / 8);
    context.globalAlpha = 0.2 + 0.75 * lit;
    context.fillStyle = lit > 0 ? "#c9f5e8" : palette.muted;
    arrowhead(context, walkerX, walkerY, angle + (Math.sign(turn) * tau) / 4, 3 + 1.4 * lit);
  }

  const [nextX, nextY] = path(time + 0.01);
  context.globalAlpha = 1;
  glow(context, x, y, 26, "#ffb84d70", "#ffb84d00");
  context.fillStyle = palette.amber;
  circle(context, x, y, 9);
  context.fill();
  context.fillStyle = palette.ink;
  arrowhead(context, x, y, Math.atan2(nextY - y, nextX - x), 5);
}
