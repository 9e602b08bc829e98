/** Shapes for the art, which is all measured in tiles. */

import { tau } from "../../kit";

export { clamp, tau } from "../../kit";

export type Pen = CanvasRenderingContext2D;
export type Paint = string | CanvasGradient;

export const outline = "#14101c";

export function blank(width: number, height: number): Pen {
  const pen = Object.assign(document.createElement("canvas"), { width, height }).getContext("2d");
  if (!pen) throw new Error("this browser cannot draw on a canvas");
  return pen;
}

/** Draws with the origin moved and turned. */
export function at(pen: Pen, x: number, y: number, draw: () => void, turn = 0): void {
  pen.save();
  pen.translate(x, y);
  pen.rotate(turn);
  draw();
  pen.restore();
}

/** Fills the current path, and outlines it if an edge is given. */
export function fill(pen: Pen, paint: Paint, edge?: string): void {
  pen.fillStyle = paint;
  pen.fill();
  if (edge) stroke(pen, edge, 0.035);
}

export function stroke(pen: Pen, paint: Paint, width: number): void {
  pen.strokeStyle = paint;
  pen.lineWidth = width;
  pen.lineJoin = pen.lineCap = "round";
  pen.stroke();
}

export function oval(pen: Pen, x: number, y: number, rx: number, ry: number, paint: Paint, edge?: string): void {
  pen.beginPath();
  pen.ellipse(x, y, rx, ry, 0, 0, tau);
  fill(pen, paint, edge);
}

export function disc(pen: Pen, x: number, y: number, radius: number, paint: Paint, edge?: string): void {
  oval(pen, x, y, radius, radius, paint, edge);
}

export function box(pen: Pen, x: number, y: number, w: number, h: number, paint: Paint, edge?: string, round = 0.03): void {
  pen.beginPath();
  pen.roundRect(x, y, w, h, round);
  fill(pen, paint, edge);
}

export function rect(pen: Pen, x: number, y: number, w: number, h: number, paint: Paint): void {
  pen.fillStyle = paint;
  pen.fillRect(x, y, w, h);
}

export function line(pen: Pen, x: number, y: number, toX: number, toY: number, paint: Paint, width: number): void {
  pen.beginPath();
  pen.moveTo(x, y);
  pen.lineTo(toX, toY);
  stroke(pen, paint, width);
}

/** A line with an outline. */
export function bar(pen: Pen, x: number, y: number, toX: number, toY: number, paint: Paint, width: number): void {
  line(pen, x, y, toX, toY, outline, width + 0.06);
  line(pen, x, y, toX, toY, paint, width);
}

const paths = new Map<string, Path2D>();

/** Fills an SVG path whose units are hundredths of a tile. */
export function shape(pen: Pen, data: string, paint: Paint, edge?: string): void {
  let path = paths.get(data);
  if (!path) {
    path = new Path2D();
    path.addPath(new Path2D(data), { a: 0.01, d: 0.01 });
    paths.set(data, path);
  }
  pen.fillStyle = paint;
  pen.fill(path);
  if (!edge) return;
  pen.strokeStyle = edge;
  pen.lineWidth = 0.035;
  pen.lineJoin = "round";
  pen.stroke(path);
}

export function ramp(pen: Pen, x: number, y: number, toX: number, toY: number, ...colours: string[]): CanvasGradient {
  const gradient = pen.createLinearGradient(x, y, toX, toY);
  for (const [i, colour] of colours.entries()) gradient.addColorStop(i / (colours.length - 1), colour);
  return gradient;
}

export function shadow(pen: Pen, x: number, y: number, rx: number, ry = rx * 0.5): void {
  oval(pen, x, y, rx, ry, "#00000055");
}

const halos = new Map<string, HTMLCanvasElement>();

/** Adds a soft disc of light. The colour is `#rrggbb`. */
export function glow(pen: Pen, x: number, y: number, radius: number, colour: string, strength: number): void {
  let halo = halos.get(colour);
  if (!halo) {
    const sheet = blank(64, 64);
    const gradient = sheet.createRadialGradient(32, 32, 0, 32, 32, 32);
    for (const [i, alpha] of ["ff", "a8", "50", "18", "00"].entries()) gradient.addColorStop(i / 4, colour + alpha);
    rect(sheet, 0, 0, 64, 64, gradient);
    halo = sheet.canvas;
    halos.set(colour, halo);
  }
  pen.save();
  pen.globalCompositeOperation = "screen";
  pen.globalAlpha *= Math.min(strength, 1);
  pen.drawImage(halo, x - radius, y - radius, 2 * radius, 2 * radius);
  pen.restore();
}

/** A number from 0 to 1 that is always the same for the same arguments. */
export function noise(x: number, y: number, salt = 0): number {
  const n = Math.sin(x * 127.1 + y * 311.7 + salt * 74.7) * 43758.5453;
  return n - Math.floor(n);
}
