import type { Color } from "tickwire";

/** The colours of theme.css, for canvases. */
export const palette = {
  ink: "#0a0d14",
  raised: "#121722",
  paper: "#eee9dd",
  muted: "#9aa3b5",
  amber: "#ffb84d",
  mint: "#5fe3c0",
  red: "#ff6b73",
  blue: "#62a8ff",
  violet: "#b79bff",
} as const;

export const mono = 'ui-monospace, "SF Mono", "Cascadia Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace';

/** Returns a replicated colour as CSS, with its opacity scaled. */
export function css(color: Color, opacity = 1): string {
  return `rgb(${color.R} ${color.G} ${color.B} / ${(color.A / 255) * opacity})`;
}
