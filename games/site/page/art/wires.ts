import { circle, clamp, glow, noise } from "../kit/paint";
import { mono, palette } from "../kit/palette";
import type { Stage } from "../kit/stage";

const tickWidth = 34;
const ticksASecond = 1.6;
/** Delays are in ticks. */
const clients = [
  { name: "browser", side: -1, color: palette.mint, delay: 1.6 },
  { name: "native", side: 1, color: palette.blue, delay: 2.6 },
];

/** A timeline of a server between two clients. The present is on the right, and packets cross in every tick. */
export function drawWires(stage: Stage, time: number): void {
  const context = stage.begin();
  const middle = stage.height / 2;
  const gap = stage.height * 0.34;
  const present = Math.min(stage.width - 84, stage.width / 2 + 510);
  const now = time * ticksASecond;
  const x = (tick: number): number => present - (now - tick) * tickWidth;
  const first = Math.floor(now - present / tickWidth) - 4;

  function packet(sent: number, delay: number, from: number, to: number, color: string, lost: boolean): void {
    const way = clamp((now - sent) / delay, 0, lost ? 0.55 : 1);
    const endX = x(sent + way * delay);
    const endY = from + (to - from) * way;
    context.strokeStyle = context.fillStyle = lost && way === 0.55 ? palette.red : color;
    context.beginPath();
    context.moveTo(x(sent), from);
    context.lineTo(endX, endY);
    context.globalAlpha = color === palette.amber ? 0.62 : 0.3;
    context.stroke();
    context.globalAlpha = 1;
    if (lost && way === 0.55) context.stroke(new Path2D(`M${endX - 3} ${endY - 3}l6 6m0 -6l-6 6`));
    else {
      circle(context, endX, endY, way < 1 ? 2.4 : 1.6);
      context.fill();
    }
  }

  for (let tick = first; tick <= now; tick++) {
    for (const { side, color, delay } of clients) {
      const wire = middle + side * gap;
      packet(tick, delay + 0.6 * noise(tick, side), middle, wire, palette.amber, noise(tick, side + 4) < 0.09);
      packet(tick, delay + 0.6 * noise(tick, side + 8), wire, middle, color, noise(tick, side + 12) < 0.05);
    }
    context.fillStyle = palette.amber;
    context.fillRect(x(tick) - 0.75, middle - 5, 1.5, 10);
  }

  context.font = `11px ${mono}`;
  for (const { name, side, color } of [...clients, { name: "server", side: 0, color: palette.amber }]) {
    const y = middle + side * gap;
    glow(context, present, y, 18, `${color}70`, `${color}00`);
    context.fillStyle = color;
    context.fillRect(0, y - 0.6, present, 1.2);
    context.fillText(name, present + 18, y + 4);
    circle(context, present, y, 4);
    context.fill();
  }

  const past = context.createLinearGradient(0, 0, present, 0);
  past.addColorStop(0, "#000000f0");
  past.addColorStop(1, "#00000000");
  context.fillStyle = past;
  context.globalCompositeOperation = "destination-out";
  context.fillRect(0, 0, present, stage.height);
  context.globalCompositeOperation = "source-over";
}
