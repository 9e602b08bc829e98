import { at, bar, box, disc, line, outline, oval, type Pen, shadow, shape } from "./pen";

const cloaks = ["#e5484d", "#3f8fe8", "#3fb56f", "#e9a23b", "#a678f0", "#2fc2c2", "#ee7ab5"];
const skins = ["#f3c9a0", "#c98e5f", "#8d5a3a", "#e8b48a", "#a9714a"];
const steel = "#c4cbd8";

export function cloakOf(look: number): string {
  return cloaks[look % cloaks.length] ?? steel;
}

/** A knight, a wizard or a ranger. `stride` swings from -1 to 1 as they walk. */
export function drawHero(pen: Pen, look: number, facing: number, stride: number): void {
  const cloak = cloakOf(look);
  const side = Math.abs(Math.cos(facing));
  const away = Math.sin(facing) < -0.5;
  shadow(pen, 0, 0.14, 0.32);
  pen.save();
  if (Math.cos(facing) < -0.2) pen.scale(-1, 1);
  for (const foot of [-1, 1]) {
    oval(pen, foot * (0.11 + 0.1 * side * stride), 0.12 - 0.06 * Math.max(0, foot * stride), 0.09, 0.07, "#4a3122", outline);
  }
  pen.translate(0, -0.035 * Math.abs(stride));
  at(pen, 0.29, -0.14, () => weapon(pen, look % 3), 0.15 + 0.2 * stride);
  shape(pen, "M-17-42h34C24-26 27-8 27 4 12 12-12 12-27 4-27-8-24-26-17-42z", cloak, outline);
  shape(pen, "M-17-42C-24-26-27-8-27 4l13 4C-14-10-12-28-8-42z", "#00000030");
  if (!away) {
    line(pen, -0.22, -0.12, 0.22, -0.12, "#3b2618", 0.06);
    box(pen, 0.06 * side - 0.04, -0.16, 0.08, 0.08, "#ffd257");
  }
  const skin = skins[look % skins.length] ?? steel;
  disc(pen, 0.28, -0.16, 0.06, skin, outline);
  if (look % 3 === 0) at(pen, -0.24, -0.18, () => shield(pen, cloak));
  at(pen, 0, -0.56, () => head(pen, look % 3, cloak, skin, away ? undefined : 0.06 * side));
  pen.restore();
}

function shield(pen: Pen, cloak: string): void {
  shape(pen, "M-14-14h28v14C14 10 6 16 0 19-6 16-14 10-14 0z", steel, outline);
  shape(pen, "M-3-12h6v8h9v6H3v13h-6V2h-9v-6h9z", cloak);
}

function weapon(pen: Pen, calling: number): void {
  if (calling === 0) {
    shape(pen, "M-4-8v-40l4-9 4 9v40z", "#eef2f8", outline);
    bar(pen, -0.09, -0.08, 0.09, -0.08, "#e0b04f", 0.03);
  } else if (calling === 1) {
    bar(pen, 0, 0.26, 0, -0.5, "#8a5d33", 0.04);
    disc(pen, 0, -0.56, 0.085, "#9ff4ff", outline);
  } else {
    line(pen, -0.03, -0.4, -0.03, 0.3, "#e9e2cf", 0.015);
    shape(pen, "M-4-42C20-24 20 14-4 32 10 10 10-20-4-42z", "#a8733c", outline);
  }
}

/** `gaze` shifts the face to one side. Without it the head is seen from behind. */
function head(pen: Pen, calling: number, cloak: string, skin: string, gaze: number | undefined): void {
  if (calling === 0) {
    shape(pen, "M-2-20C-2-42-26-42-30-20c8-8 14-4 18 4z", cloak, outline);
    disc(pen, 0, 0, 0.23, steel, outline);
    oval(pen, -0.08, -0.12, 0.07, 0.04, "#ffffff99");
  } else if (calling === 1) {
    disc(pen, 0, 0, 0.21, "#e4e0da", outline);
  } else {
    shape(pen, "M-24 8C-28-10-20-24-14-34 10-28 28-14 24 8 18 26-18 26-24 8z", cloak, outline);
  }
  if (gaze !== undefined) {
    oval(pen, gaze, 0.05, 0.16, 0.125, skin, "#00000060");
    for (const eye of [-0.065, 0.065]) oval(pen, gaze * 1.3 + eye, 0.04, 0.024, 0.036, outline);
    if (calling === 0) box(pen, gaze * 1.3 - 0.02, -0.1, 0.04, 0.16, steel);
    if (calling === 1) at(pen, gaze, 0, () => shape(pen, "M-15 9Q0 15 15 9 12 28 0 36-12 28-15 9z", "#f4f1ec", "#00000050"));
  }
  if (calling === 1) {
    oval(pen, 0, -0.11, 0.32, 0.09, cloak, outline);
    shape(pen, "M-18-13C-14-30-12-44-22-56 2-52 12-34 18-13 8-8-8-8-18-13z", cloak, outline);
    line(pen, -0.15, -0.16, 0.15, -0.16, "#ffd257", 0.04);
  }
}

export function drawGhost(pen: Pen, time: number): void {
  shadow(pen, 0, 0.16, 0.32);
  shape(pen, "M-22 16v-34a22 22 0 0 1 44 0v34z", "#8d8a99", outline);
  line(pen, 0, -0.26, 0, 0.02, "#4d4a59", 0.05);
  line(pen, -0.1, -0.16, 0.1, -0.16, "#4d4a59", 0.05);
  at(pen, 0.08 * Math.sin(time * 3), -0.72 + 0.05 * Math.sin(time * 4), () => {
    shape(pen, "M-18 20v-22a18 18 0 0 1 36 0v22l-9-7-9 7-9-7z", "#e4f6ffbb");
    for (const eye of [-0.07, 0.07]) oval(pen, eye, -0.03, 0.028, 0.04, outline);
  });
}
