export type Pen = CanvasRenderingContext2D;

/** By slot, in the original's order of colours. */
const liveries = ["#3fdcff", "#c484ff", "#a4f04a", "#ff6262"];

export function livery(slot: number): string {
  return liveries[slot] ?? "#ffffff";
}

const paths = new Map<string, Path2D>();

/** Fills an SVG path, with a thin edge if one is given. */
export function shape(pen: Pen, outline: string, fill: string | CanvasGradient, edge?: string): void {
  const path = paths.get(outline) ?? new Path2D(outline);
  paths.set(outline, path);
  pen.fillStyle = fill;
  pen.fill(path);
  if (!edge) return;
  pen.strokeStyle = edge;
  pen.lineWidth = 0.9;
  pen.stroke(path);
}

/** A gradient from one height down to another. */
export function fade(pen: Pen, top: number, bottom: number, ...colors: string[]): CanvasGradient {
  const gradient = pen.createLinearGradient(0, top, 0, bottom);
  for (const [i, color] of colors.entries()) gradient.addColorStop(i / (colors.length - 1), color);
  return gradient;
}

export function disc(pen: Pen, x: number, y: number, radius: number, fill: string | CanvasGradient): void {
  pen.fillStyle = fill;
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fill();
}

export function line(pen: Pen, color: string, width: number, ...points: (readonly [number, number])[]): void {
  pen.strokeStyle = color;
  pen.lineWidth = width;
  pen.beginPath();
  for (const [x, y] of points) pen.lineTo(x, y);
  pen.stroke();
}

/** Makes a picture once, to be copied in each frame. */
export function sheet(width: number, height: number, scale: number, paint: (pen: Pen) => void): HTMLCanvasElement {
  const canvas = Object.assign(document.createElement("canvas"), { width: width * scale, height: height * scale });
  const pen = canvas.getContext("2d");
  if (!pen) throw new Error("this browser cannot draw on a canvas");
  pen.scale(scale, scale);
  paint(pen);
  return canvas;
}

const lamps = new Map<string, HTMLCanvasElement>();

/** Adds a soft light of a six-digit colour. */
export function light(pen: Pen, x: number, y: number, radius: number, color: string, strength = 1, stretch = 1): void {
  const lamp =
    lamps.get(color) ??
    sheet(64, 64, 1, (to) => {
      const gradient = to.createRadialGradient(32, 32, 0, 32, 32, 32);
      gradient.addColorStop(0, color);
      gradient.addColorStop(0.35, `${color}60`);
      gradient.addColorStop(1, `${color}00`);
      disc(to, 32, 32, 32, gradient);
    });
  lamps.set(color, lamp);
  pen.save();
  pen.globalCompositeOperation = "lighter";
  pen.globalAlpha *= Math.min(Math.max(strength, 0), 1);
  pen.drawImage(lamp, x - radius * stretch, y - radius, 2 * radius * stretch, 2 * radius);
  pen.restore();
}

/** Draws a top half, and then its mirror image below. */
export function mirrored(pen: Pen, draw: (side: number) => void): void {
  for (const side of [1, -1]) {
    pen.save();
    pen.scale(1, side);
    draw(side);
    pen.restore();
  }
}
