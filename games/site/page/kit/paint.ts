/** Small things that every picture needs. */

export const tau = 2 * Math.PI;

export function clamp(value: number, least = 0, most = 1): number {
  return Math.min(Math.max(value, least), most);
}

/** Starts a path that is a circle. */
export function circle(context: CanvasRenderingContext2D, x: number, y: number, radius: number): void {
  context.beginPath();
  context.arc(x, y, radius, 0, tau);
}

/** Fills a disc that fades from one colour in the middle to another at its rim. */
export function glow(
  context: CanvasRenderingContext2D,
  x: number,
  y: number,
  radius: number,
  inner: string,
  outer: string,
): void {
  const gradient = context.createRadialGradient(x, y, 0, x, y, radius);
  gradient.addColorStop(0, inner);
  gradient.addColorStop(1, outer);
  context.fillStyle = gradient;
  circle(context, x, y, radius);
  context.fill();
}

/** Fills an arrowhead that points along a heading. */
export function arrowhead(context: CanvasRenderingContext2D, x: number, y: number, heading: number, size: number): void {
  const dx = size * Math.cos(heading);
  const dy = size * Math.sin(heading);
  context.beginPath();
  context.moveTo(x + dx, y + dy);
  context.lineTo(x - 0.8 * dx - 0.7 * dy, y - 0.8 * dy + 0.7 * dx);
  context.lineTo(x - 0.4 * dx, y - 0.4 * dy);
  context.lineTo(x - 0.8 * dx + 0.7 * dy, y - 0.8 * dy - 0.7 * dx);
  context.fill();
}

/** Returns a number from 0 to 1 that looks random, and is always the same for the same two whole numbers. */
export function noise(a: number, b: number): number {
  let bits = Math.imul(a, 0x9e3779b1) ^ Math.imul(b + 1, 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 15), 0x2c1b3c6d);
  bits = Math.imul(bits ^ (bits >>> 13), 0x297a2d39);
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
}
