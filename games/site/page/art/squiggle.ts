import { glow } from "../kit/paint";
import { palette } from "../kit/palette";
import type { Stage } from "../kit/stage";
import { outline } from "./outline";

/** From the back to the front. Places and sizes are shares of the height, from the middle. */
const balls = [
  { x: 1, y: -0.08, size: 0.12, color: palette.mint, lobes: 6 },
  { x: -0.98, y: -0.06, size: 0.13, color: palette.violet, lobes: 3 },
  { x: 0.55, y: -0.24, size: 0.08, color: palette.amber, lobes: 4 },
  { x: -0.4, y: -0.1, size: 0.19, color: palette.blue, lobes: 7 },
  { x: 0, y: -0.02, size: 0.27, color: palette.red, lobes: 5 },
  { x: 0.38, y: 0.13, size: 0.16, color: palette.violet, lobes: 4 },
];

/** Translucent balls over a ground that runs to the horizon. */
export function drawSquiggle(stage: Stage, time: number): void {
  const context = stage.begin("#0f0f1e");
  const unit = stage.height;
  context.translate(stage.width / 2, unit / 2);
  glow(context, 0, 0, unit, "#b79bff26", "#b79bff00");

  const ground = context.createLinearGradient(0, 0, 0, unit / 2);
  ground.addColorStop(0, "#b79bff00");
  ground.addColorStop(1, "#b79bff50");
  context.strokeStyle = ground;
  context.beginPath();
  for (let i = -20; i <= 20; i++) {
    context.moveTo(i * unit * 0.05, 0);
    context.lineTo(i * unit * 0.3, unit / 2);
  }
  for (let depth = 1 - ((time * 0.1) % 0.3); depth < 6; depth += 0.3) {
    context.moveTo(-stage.width, unit * (0.6 / depth - 0.1));
    context.lineTo(stage.width, unit * (0.6 / depth - 0.1));
  }
  context.stroke();

  context.lineJoin = "round";
  for (const [i, { x, y, size, color, lobes }] of balls.entries()) {
    const waves = { Vertices: 160, Amp1: 0.2, Freq1: 0.3, Repeats1: lobes, Amp2: 0.06, Freq2: -0.5, Repeats2: 2 * lobes };
    const lift = y + 0.02 * Math.sin(time * 0.8 + 2 * i);
    context.beginPath();
    for (const [dx, dy] of outline(waves, time + i)) context.lineTo(unit * (x + size * dx), unit * (lift + size * dy));
    context.closePath();
    context.fillStyle = `${color}58`;
    context.strokeStyle = color;
    context.fill();
    context.save();
    context.lineWidth = 1.5;
    context.stroke();
    context.restore();
  }
}
