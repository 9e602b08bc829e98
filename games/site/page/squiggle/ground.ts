import type { Vec2 } from "tickwire";
import { glow, noise, palette, type Stage, tau } from "../kit";
import type { Camera } from "./camera";
import type { Field } from "./game";
import { above } from "./space";

const cell = 4;

/** Starts a frame with the sky, the ground, its edge and the border of the player's scope. */
export function drawGround(stage: Stage, camera: Camera, { Edge, ViewRadius }: Field, eye: Vec2): void {
  const context = stage.begin();
  const horizon = camera.horizon / stage.height;
  const backdrop = context.createLinearGradient(0, 0, 0, stage.height);
  backdrop.addColorStop(0, "#0b0c1c");
  backdrop.addColorStop(horizon * 0.6, "#171536");
  backdrop.addColorStop(horizon, "#3a2752");
  backdrop.addColorStop(horizon + 0.07, "#181733");
  backdrop.addColorStop(1, palette.ink);
  context.fillStyle = backdrop;
  context.fillRect(0, 0, stage.width, stage.height);

  context.fillStyle = "#eee9dd80";
  for (let i = 0; i < 400; i++) {
    const angle = tau * noise(i, 0);
    const star = camera.project({ X: 1e5 * Math.cos(angle), Y: 1e5 * Math.sin(angle), Z: 3e3 + 4e4 * noise(i, 1) });
    if (star.depth > 0) context.fillRect(star.x, star.y, 0.6 + noise(i, 2), 0.6 + noise(i, 2));
  }

  const haze = context.createLinearGradient(0, camera.horizon, 0, stage.height);
  haze.addColorStop(0.06, "#b79bff00");
  haze.addColorStop(0.5, "#b79bff2a");
  context.beginPath();
  for (let at = -Edge + cell; at < Edge; at += cell) {
    camera.line({ X: at, Y: -Edge, Z: 0 }, { X: at, Y: Edge, Z: 0 });
    camera.line({ X: -Edge, Y: at, Z: 0 }, { X: Edge, Y: at, Z: 0 });
  }
  context.lineWidth = 1;
  context.strokeStyle = haze;
  context.stroke();

  context.beginPath();
  for (const side of [-Edge, Edge]) {
    camera.line({ X: side, Y: -Edge, Z: 0 }, { X: side, Y: Edge, Z: 0 });
    camera.line({ X: -Edge, Y: side, Z: 0 }, { X: Edge, Y: side, Z: 0 });
  }
  context.strokeStyle = "#b79bff60";
  context.stroke();
  drawRing(context, camera, eye, ViewRadius, "#5fe3c070", true);
}

/** Draws a circle on the ground. */
export function drawRing(
  context: CanvasRenderingContext2D,
  camera: Camera,
  centre: Vec2,
  radius: number,
  color: string,
  dashed = false,
): void {
  const pieces = 32 + 4 * Math.round(2 * radius);
  const point = (i: number): Vec2 => ({
    X: centre.X + radius * Math.cos((tau * i) / pieces),
    Y: centre.Y + radius * Math.sin((tau * i) / pieces),
  });
  context.beginPath();
  for (let i = 0; i < pieces; i += dashed ? 2 : 1) camera.line(above(point(i)), above(point(i + 1)));
  context.strokeStyle = color;
  context.stroke();
}

/** Draws the light that something casts on the ground below it. */
export function drawPool(context: CanvasRenderingContext2D, camera: Camera, at: Vec2, radius: number, color: string): void {
  const { x, y, scale } = camera.project(above(at));
  const beyond = camera.project({ X: at.X - camera.right.Y, Y: at.Y + camera.right.X, Z: 0 });
  context.save();
  context.transform(scale, 0, 0, y - beyond.y, x, y);
  glow(context, 0, 0, radius, `rgb(${color} / 0.3)`, `rgb(${color} / 0)`);
  context.restore();
}
