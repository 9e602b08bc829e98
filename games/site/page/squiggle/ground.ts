import type { Vec2 } from "tickwire";
import { glow, noise, palette, type Stage, tau } from "../kit";
import type { Camera } from "./camera";
import type { Field } from "./game";
import { above } from "./space";

const cell = 4;

const soil = "#111125";

/** Starts a frame with the sky, the ground, its edge and the border of the player's scope. */
export function drawGround(stage: Stage, camera: Camera, { Edge, ViewRadius }: Field, eye: Vec2): void {
  const context = stage.begin(soil);
  context.beginPath();
  for (let at = -Edge; at <= Edge; at += cell) {
    camera.line({ X: at, Y: -Edge, Z: 0 }, { X: at, Y: Edge, Z: 0 });
    camera.line({ X: -Edge, Y: at, Z: 0 }, { X: Edge, Y: at, Z: 0 });
  }
  context.lineWidth = 1;
  context.strokeStyle = "#2a274b";
  context.stroke();
  drawSky(stage, camera);
  drawRing(context, camera, eye, ViewRadius, `${palette.mint}70`, true);
}

/** The sky ends in a haze, which hides the far ground. */
function drawSky({ context, width, height }: Stage, camera: Camera): void {
  const bottom = camera.horizon + 0.8 * (height / 2 - camera.horizon);
  const horizon = camera.horizon / bottom;
  const sky = context.createLinearGradient(0, 0, 0, bottom);
  sky.addColorStop(0, "#0b0c1c");
  sky.addColorStop(0.55 * horizon, "#1a173d");
  sky.addColorStop(horizon, "#472c60");
  sky.addColorStop(0.25 + 0.75 * horizon, "#221c44d0");
  sky.addColorStop(1, `${soil}00`);
  context.fillStyle = sky;
  context.fillRect(0, 0, width, bottom);

  context.fillStyle = "#eee9dd90";
  for (let i = 0; i < 600; i++) {
    const angle = tau * noise(i, 0);
    const star = camera.project({ X: 1e5 * Math.cos(angle), Y: 1e5 * Math.sin(angle), Z: 3e3 + 3e4 * noise(i, 1) });
    if (star.depth > 0) context.fillRect(star.x, star.y, 0.6 + noise(i, 2), 0.6 + noise(i, 2));
  }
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
