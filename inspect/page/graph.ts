import { prepare } from "./dom";
import { brief, palette, roundUp } from "./format";

export interface Series {
  color: string;
  /** The newest is last, and at the right edge. */
  values: number[];
}

const margin = { left: 30, top: 6, bottom: 6 };

/** Draws the axis for values up to some top, and returns where a value goes. */
function frame(
  canvas: HTMLCanvasElement,
  most: number,
): { pen: CanvasRenderingContext2D; y(value: number): number; width: number } {
  const [pen, top, height] = [prepare(canvas), roundUp(most), canvas.clientHeight - margin.top - margin.bottom];
  const y = (value: number): number => margin.top + height * (1 - Math.min(value / top, 1));
  pen.textAlign = "right";
  for (const value of height > 50 ? [0, top / 2, top] : [0, top]) {
    pen.fillStyle = palette.line;
    pen.fillRect(margin.left, Math.round(y(value)), canvas.clientWidth, 1);
    pen.fillStyle = palette.muted;
    pen.fillText(brief(value), margin.left - 5, y(value) + 3);
  }
  return { pen, y, width: canvas.clientWidth - margin.left };
}

/** Draws each column as a stack of its parts, and a line at a limit if that is in range. */
export function stacks(
  canvas: HTMLCanvasElement,
  columns: number[][],
  slots: number,
  colorOf: (part: number) => string,
  limit: number,
): void {
  const most = Math.max(0.05, ...columns.map((parts) => parts.reduce((a, b) => a + b, 0)));
  const { pen, y, width } = frame(canvas, most);
  const left = (i: number): number => Math.round(margin.left + (width * (slots - columns.length + i)) / slots);
  columns.forEach((parts, i) => {
    let sum = 0;
    parts.forEach((part, n) => {
      pen.fillStyle = colorOf(n);
      pen.fillRect(left(i), y(sum + part), Math.max(left(i + 1) - left(i), 1), y(sum) - y(sum + part));
      sum += part;
    });
  });
  pen.fillStyle = palette.red;
  if (limit <= roundUp(most)) pen.fillRect(margin.left, y(limit), width, 1);
}

export function lines(canvas: HTMLCanvasElement, all: Series[], slots: number, least: number): void {
  const { pen, y, width } = frame(canvas, Math.max(least, ...all.map(({ values }) => Math.max(...values))));
  pen.lineWidth = 1.5;
  for (const { color, values } of all) {
    pen.beginPath();
    for (const [i, value] of values.entries())
      pen.lineTo(margin.left + (width * (slots - values.length + i + 1)) / slots, y(value));
    pen.strokeStyle = color;
    pen.stroke();
  }
}
