import { circle, glow, noise } from "../kit/paint";
import { palette } from "../kit/palette";
import type { Stage } from "../kit/stage";

/** The picture is so many tiles high. */
const rows = 8;

/** A torchlit hall from above, where two heroes run ahead of a turning rod and fireballs cross. */
export function drawDungeon(stage: Stage, time: number): void {
  const context = stage.begin("#0b0a0d");
  const tile = stage.height / rows;
  const half = Math.ceil(stage.width / tile / 2);
  context.translate(stage.width / 2, stage.height / 2);
  context.scale(tile, tile);
  drawHall(context, half, time);
  drawFireballs(context, time);
  drawWipeOut(context, time * 1.1);
  for (const [i, color] of [palette.mint, palette.blue].entries()) {
    const angle = time * 1.1 + 1.1 + 2.4 * i + 0.35 * Math.sin(time * 1.3 + i);
    const [x, y] = [(1.7 + 0.3 * i) * Math.cos(angle) - 1.5, (1.7 + 0.3 * i) * Math.sin(angle)];
    glow(context, x, y, 1.1, `${color}50`, `${color}00`);
    disc(context, x, y, 0.34, color);
    disc(context, x - 0.08 * Math.sin(angle), y + 0.08 * Math.cos(angle), 0.17, palette.paper);
  }
}

function drawHall(context: CanvasRenderingContext2D, half: number, time: number): void {
  for (let y = -rows / 2; y < rows / 2; y++) {
    const wall = y === -rows / 2 || y === rows / 2 - 1;
    for (let x = -half; x < half; x++) {
      context.fillStyle = `hsl(${wall ? 20 : 260} 10% ${(wall ? 19 : 10) + 4 * noise(x, y)}%)`;
      if (!wall) context.fillRect(x + 0.03, y + 0.03, 0.94, 0.94);
      else for (const course of [0, 0.5]) context.fillRect(x - course + 0.03, y + course + 0.03, 0.94, 0.44);
    }
  }
  context.fillStyle = "#00000050";
  context.fillRect(-half, -3, 2 * half, 0.25);
  for (const [x, y] of [
    [-4.5, -3],
    [1.5, -3],
    [-4.5, 3],
    [1.5, 3],
  ] as const) {
    glow(context, x, y, 3.2 + 0.15 * Math.sin(time * 9 + x * y) * Math.sin(time * 3.7), "#ff9a3d48", "#ff9a3d00");
    disc(context, x, y, 0.13, "#ffe0a3");
  }
}

function drawFireballs(context: CanvasRenderingContext2D, time: number): void {
  for (const [i, x] of [3, 4.6].entries()) {
    const down = i === 0 ? 1 : -1;
    const flown = ((time * 0.55 + 0.4 * i) % 1) * 5.8;
    glow(context, x, down * (flown - 2.9), 1.3, "#ff6b3d70", "#ff6b3d00");
    for (let back = Math.min(7, Math.floor(flown / 0.16)); back >= 0; back--) {
      const color = `hsl(${44 - 6 * back} 100% ${72 - 4 * back}% / ${1 - back / 9})`;
      disc(context, x + 0.01 * back * Math.sin(time * 20 + back), down * (flown - 2.9 - 0.16 * back), 0.24 - 0.025 * back, color);
    }
    context.fillStyle = "#767b8c";
    context.fillRect(x - 0.35, -down * 3.05 - 0.3, 0.7, 0.6);
  }
}

function drawWipeOut(context: CanvasRenderingContext2D, angle: number): void {
  context.save();
  context.translate(-1.5, 0);
  context.fillStyle = "#ff6b7320";
  for (let sweep = 0.1; sweep < 0.9; sweep += 0.1) {
    context.beginPath();
    context.arc(0, 0, 2.55, angle - sweep, angle);
    context.arc(0, 0, 1.95, angle, angle - sweep, true);
    context.fill();
  }
  context.rotate(angle);
  context.fillStyle = "#b9bfce";
  context.fillRect(0, -0.07, 2.2, 0.14);
  context.fillStyle = palette.red;
  context.beginPath();
  context.ellipse(2.25, 0, 0.28, 0.75, 0, 0, 2 * Math.PI);
  context.fill();
  context.fillStyle = palette.paper;
  context.fillRect(2.22, -0.62, 0.06, 1.24);
  disc(context, 0, 0, 0.42, "#4a4e5e");
  disc(context, 0, 0, 0.18, "#b9bfce");
  context.restore();
}

function disc(context: CanvasRenderingContext2D, x: number, y: number, radius: number, color: string): void {
  context.fillStyle = color;
  circle(context, x, y, radius);
  context.fill();
}
