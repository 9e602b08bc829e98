/** The colours of theme.css, for canvases. */
export const palette = {
  ink: "#0a0d14",
  line: "#ffffff12",
  paper: "#eee9dd",
  muted: "#9aa3b5",
  amber: "#ffb84d",
  mint: "#5fe3c0",
  red: "#ff6b73",
} as const;

const series = ["#62a8ff", "#5fe3c0", "#b79bff", "#ff8fb8", "#c8e36b", "#ff9466", "#5fd0ee", "#e8d47a", "#7f88f0", "#78c98a"];

/** Returns the colour of the nth thing in a list, or grey for -1. */
export function colorOf(n: number): string {
  return n < 0 ? palette.muted : (series[n] ?? `hsl(${(n * 137.5) % 360} 65% 70%)`);
}

export function count(n: number): string {
  return n.toLocaleString("en");
}

/** Rounds to a number of digits, but leaves whole numbers whole. */
export function brief(n: number, digits = 3): string {
  return String(Number.isInteger(n) ? n : Number(n.toPrecision(digits)));
}

/** Writes 12,345 bits as "12.3 kbit". */
export function metric(n: number, unit: string): string {
  const power = Math.min(Math.max(Math.floor(Math.log10(n) / 3), 0), 3);
  return `${brief(power ? n / 1000 ** power : Math.round(n))} ${["", "k", "M", "G"][power]}${unit}`;
}

/** Returns the first of 1, 2, 5, 10, 20 and so on that is at least n. */
export function roundUp(n: number): number {
  const power = 10 ** Math.floor(Math.log10(n));
  return power * ([1, 2, 5].find((step) => step * power >= n) ?? 10);
}
