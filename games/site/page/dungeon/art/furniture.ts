/** Each is drawn about its place on the floor. An amount is from 0 to 1. */
import { at, bar, box, disc, glow, line, noise, outline, oval, type Pen, ramp, shadow, shape, stroke, tau } from "./pen";

const gold = "#e8b64c";
const iron = "#55546a";
export const holy = "#6ff5d8";

/** A portcullis or a wooden door, which sinks into the floor as it opens. */
export function drawDoor(pen: Pen, wooden: boolean, width: number, open: number): void {
  const half = width / 2;
  box(pen, -half, 0.12, width, 0.13, "#120e16");
  pen.save();
  pen.beginPath();
  pen.rect(-half, -1.2, width, 1.44);
  pen.clip();
  pen.translate(0, 1.02 * open);
  if (wooden) planks(pen, width);
  else {
    for (const y of [-0.45, -0.02]) bar(pen, -half, y, half, y, iron, 0.07);
    for (let x = 0.25 - half; x < half - 0.1; x += 0.25)
      at(pen, x, 0, () => shape(pen, "M-4 24v-96h-4l8-20 8 20H4v96z", "#9b9bb0", outline));
  }
  pen.restore();
  for (const side of [-1, 1]) {
    box(pen, side * (half + 0.09) - 0.12, -0.86, 0.24, 1.32, "#7c778c", outline);
    box(pen, side * (half + 0.09) - 0.15, -0.98, 0.3, 0.2, "#a29db3", outline);
  }
}

function planks(pen: Pen, width: number): void {
  for (let i = 0; i < width * 4; i++)
    box(pen, i / 4 - width / 2, -0.86, 0.25, 1.12, i % 2 ? "#7d4f2a" : "#8d5c33", "#2e1b10", 0.06);
  for (const y of [-0.66, 0.02]) {
    box(pen, -width / 2, y, width, 0.1, iron, outline);
    for (let x = 0.125 - width / 2; x < width / 2; x += 0.25) disc(pen, x, y + 0.05, 0.022, "#c9c9d8");
  }
  disc(pen, 0, -0.28, 0.21, gold, outline);
  disc(pen, 0, -0.28, 0.15, "#3a2566");
  shape(pen, "M-3-28a6 6 0 1 1 6 0l3 11H-6z", "#d9c6ff");
}

export function drawAltar(pen: Pen): void {
  shadow(pen, 0, 0.26, 0.6, 0.24);
  box(pen, -0.5, 0.1, 1, 0.3, "#8f97a8", outline);
  box(pen, -0.36, -0.24, 0.72, 0.44, ramp(pen, 0, -0.2, 0, 0.2, "#7b8396", "#b4bccb"), outline);
  box(pen, -0.48, -0.48, 0.96, 0.34, "#d5dbe6", outline);
  shape(pen, "M-16-48h32V8L0 18-16 8z", "#1f8f84", outline);
  shape(pen, "M-2-20h4v8h7v4H2V6h-4V-8h-7v-4h7z", "#ffe9a3");
  for (const x of [-0.35, 0.35]) box(pen, x - 0.04, -0.56, 0.08, 0.22, "#fff3d0", outline);
}

/** The part of an altar that shines. */
export function drawCrystal(pen: Pen, time: number): void {
  for (const x of [-0.35, 0.35]) oval(pen, x, -0.63, 0.035, 0.07 + 0.012 * Math.sin(time * 11 + x * 9), "#ffd35c");
  at(pen, 0, -0.88 + 0.06 * Math.sin(time * 2), () => {
    glow(pen, 0, 0, 0.9, holy, 0.5);
    shape(pen, "M0-30L17-4 0 26-17-4z", "#46d6bd", "#e0fff8");
    shape(pen, "M0-30L5-2 0 26-17-4z", "#b8fff0");
  });
}

export function drawPlate(pen: Pen, down: number): void {
  box(pen, -0.46, -0.44, 0.92, 0.9, "#1d1922", "#8b879c", 0.08);
  box(pen, -0.38, -0.3, 0.76, 0.68, "#6a5226", undefined, 0.06);
  at(pen, 0, 0.1 * down - 0.09, () => {
    box(pen, -0.38, -0.36, 0.76, 0.72, down > 0.5 ? "#9c8040" : "#c9a653", outline, 0.06);
    shape(pen, "M0-25L25 0 0 25-25 0z", down > 0.5 ? holy : "#8a6c2e", "#5e481c");
    for (const x of [-0.28, 0.28]) for (const y of [-0.26, 0.26]) disc(pen, x, y, 0.03, "#5e481c");
  });
}

export function drawLever(pen: Pen, pulled: number): void {
  shadow(pen, 0, 0.2, 0.42);
  const handle = (): void => {
    bar(pen, 0, 0, 0, -0.62, "#b9bccb", 0.06);
    disc(pen, 0, -0.66, 0.12, pulled > 0.5 ? "#3fd6a8" : "#e5484d", outline);
    disc(pen, -0.035, -0.7, 0.035, "#ffffffaa");
  };
  at(pen, 0, 0.05, handle, 1.3 * pulled - 0.65);
  shape(pen, "M-24 12a24 26 0 0 1 48 0z", iron, outline);
  disc(pen, 0, 0.01, 0.055, gold, outline);
  box(pen, -0.34, 0.1, 0.68, 0.18, "#8b879c", outline);
}

/** A ring that empties as a switch's time runs out. */
export function drawTimer(pen: Pen, left: number): void {
  pen.beginPath();
  pen.arc(0, 0, 0.68, -tau / 4, tau * (left - 0.25));
  stroke(pen, `${holy}bb`, 0.05);
}

export function drawChest(pen: Pen, open: number): void {
  shadow(pen, 0, 0.28, 0.54, 0.2);
  box(pen, -0.42, -0.3, 0.84, 0.64, "#7d4a24", outline);
  line(pen, -0.4, 0.16, 0.4, 0.16, "#4d2c14", 0.025);
  box(pen, -0.36, -0.28, 0.72, 0.26, "#24140c");
  if (open > 0.3) for (const x of [-0.18, 0, 0.17]) oval(pen, x, -0.09, 0.11, 0.06, "#ffd257", "#8a5a14");
  for (const x of [-0.32, 0.22]) box(pen, x, 0, 0.1, 0.34, gold, outline, 0);
  at(pen, 0, -0.3 * open, () => {
    const height = 0.46 - 0.1 * open;
    box(pen, -0.44, -height, 0.88, height, ramp(pen, 0, -0.46, 0, 0, "#b9783c", "#8a5329"), outline, 0.1);
    for (const x of [-0.32, 0.22]) box(pen, x, -height, 0.1, height, gold, outline, 0);
    box(pen, -0.08, -0.1, 0.16, 0.2, gold, outline);
    disc(pen, 0, 0, 0.03, outline);
  });
}

export function drawSack(pen: Pen): void {
  shadow(pen, 0, 0.2, 0.34);
  shape(pen, "M-8-22l-9-16 12 4 5-6 5 6 12-4-9 16C38-4 36 24 0 24S-38-4-8-22z", "#c2a06a", outline);
  line(pen, -0.1, -0.21, 0.1, -0.21, "#7d1f2b", 0.06);
  disc(pen, 0, 0.04, 0.08, "#ffd257", "#8a5a14");
}

export function drawTreasure(pen: Pen, taken: boolean, time: number): void {
  shadow(pen, 0, 0.4, 1.2, 0.4);
  shape(pen, "M-105 42C-70 20-50-42 0-46S70 20 105 42C60 68-60 68-105 42z", "#d9992b", "#6b430e");
  for (let i = 0; i < 70; i++) {
    const down = i / 70;
    const x = (2 * noise(i, 1) - 1) * (0.25 + 0.7 * down);
    oval(pen, x, down * 0.9 - 0.38, 0.09, 0.055, i % 13 === 5 ? "#ff4d6a" : i % 3 ? "#ffd257" : "#fff0a8", "#a8701a");
  }
  if (taken) return;
  at(pen, 0, -0.85 + 0.06 * Math.sin(time * 2), () => {
    pen.scale(1.3, 1.3);
    shape(pen, "M-30 24L-37-18-17 0 0-28 17 0 37-18 30 24z", "#ffd257", outline);
    for (const [i, gem] of ["#4fe39a", "#f0364f", "#62a8ff"].entries()) disc(pen, 0.17 * (i - 1), 0.13, 0.05, gem, "#8a5a14");
    for (const x of [-0.37, 0, 0.37]) disc(pen, x, x ? -0.2 : -0.3, 0.055, "#fff6d6", outline);
  });
}
