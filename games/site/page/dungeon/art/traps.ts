/** Each is drawn about its place on the floor. Shadows lie exactly where things hit. */
import { at, bar, box, disc, glow, line, outline, oval, type Pen, ramp, shadow, shape, stroke, tau } from "./pen";
import { flame } from "./stone";

const timber = "#7a5230";
const iron = "#4b4a58";
const pivot = -1.75;
/** How far above the floor a wipe-out's arm and a fireball are drawn. */
export const lift = 0.2;

function lamp(pen: Pen, x: number, y: number, armed: boolean): void {
  disc(pen, x, y, 0.075, armed ? "#ff5040" : "#5fe3c0", outline);
}

export function drawGroove(pen: Pen, turn: number): void {
  const groove = (): void => {
    box(pen, -1.45, -0.14, 2.9, 0.28, "#00000030", undefined, 0.14);
    box(pen, -1.4, -0.04, 2.8, 0.08, "#120e16", undefined, 0.04);
  };
  at(pen, 0, 0, groove, ((turn % 2) * tau) / 4);
}

export function drawGallows(pen: Pen, turn: number, armed: boolean): void {
  const span = turn % 2 ? 0.8 : 1.56;
  for (const side of [-1, 1]) {
    bar(pen, side * span, pivot + 0.45, side * (span - 0.45), pivot, "#5f3f24", 0.07);
    box(pen, side * span - 0.07, pivot, 0.14, -pivot, timber, outline);
    box(pen, side * span - 0.11, -0.12, 0.22, 0.18, iron, outline);
  }
  box(pen, -span - 0.16, pivot - 0.1, 2 * span + 0.32, 0.19, "#8d6138", outline);
  disc(pen, 0, pivot, 0.16, iron, outline);
  lamp(pen, 0, pivot, armed);
}

/** The blade's edge, at an offset from its gallows. */
export function drawEdge(pen: Pen, x: number, y: number, turn: number, armed: boolean): void {
  const across = turn % 2 === 1;
  shadow(pen, x, y, across ? 0.14 : 0.5, across ? 0.5 : 0.14);
  const top = y - 0.34 - 0.08 * x * x;
  bar(pen, 0, pivot, x, top, "#77768a", 0.06);
  const crescent = (): void => {
    if (across) pen.transform(0.42, 0.75, 0, 1, 0, 0);
    const metal = armed ? ramp(pen, 0, -0.1, 0, 0.32, "#7d8598", "#d5dbe8", "#ffffff") : "#6f7280";
    shape(pen, "M-54-16Q-30 2-9-4L0-16 9-4Q30 2 54-16C46 44-46 44-54-16z", metal, outline);
    shape(pen, "M-46-2C-32 28 32 28 46-2 28 20-28 20-46-2z", armed ? "#ffffff" : "#8b8e9c");
    disc(pen, 0, 0.02, 0.06, "#e0b04f", outline);
  };
  at(pen, x, top, crescent, -0.6 * Math.atan2(x, top - pivot));
}

export function drawTrack(pen: Pen): void {
  pen.beginPath();
  pen.arc(0, 0, 2, 0, tau);
  stroke(pen, "#00000024", 0.46);
  pen.setLineDash([0.18, 0.3]);
  stroke(pen, "#ffd25733", 0.04);
  pen.setLineDash([]);
}

export function drawHub(pen: Pen, angle: number, armed: boolean): void {
  shadow(pen, 0, 0.16, 0.46);
  box(pen, -0.33, -0.36, 0.66, 0.64, ramp(pen, -0.33, 0, 0.33, 0, "#6e6d80", "#3a3946"), outline, 0.2);
  for (let i = 0; i < 8; i++) {
    const tooth = angle + (i * tau) / 8;
    disc(pen, 0.31 * Math.cos(tooth), -0.32 + 0.23 * Math.sin(tooth), 0.075, "#b98a3c", outline);
  }
  oval(pen, 0, -0.32, 0.3, 0.22, "#d9a94b", "#7d5a1e");
  lamp(pen, 0, -0.34, armed);
}

/** A wipe-out's rod or surfboard, whose centre is `reach` from the hub along the angle. */
export function drawArmPart(pen: Pen, kind: "rod" | "surfboard", reach: number, angle: number): void {
  const [x, y] = [reach * Math.cos(angle), reach * Math.sin(angle)];
  const board = "M0-72C20-50 24-16 22 20 21 44 15 62 10 72L0 63-10 72C-15 62-21 44-22 20-24-16-20-50 0-72z";
  const shade = (): void =>
    kind === "rod" ? line(pen, 0.3 - reach, 0, reach, 0, "#00000050", 0.16) : shape(pen, board, "#00000050");
  const body = (): void => {
    if (kind === "rod") {
      bar(pen, 0.2 - reach, 0, reach - 0.1, 0, "#f1ebdd", 0.14);
      for (let along = 0.45 - reach; along < reach - 0.2; along += 0.44)
        box(pen, along, -0.07, 0.22, 0.14, "#e5484d", undefined, 0);
      return;
    }
    shape(pen, board, "#2fc2c2", outline);
    shape(pen, "M0-69C7-40 7 30 5 66L0 62-5 66C-7 30-7-40 0-69z", "#fff3d0");
    shape(pen, "M-19-24L0-36 19-24 21-10 0-22-21-10z", "#ff8a3c");
    disc(pen, 0, 0.04, 0.05, iron, outline);
  };
  at(pen, x, y, shade, angle);
  at(pen, x, y - lift, body, angle);
}

/** A dragon's head on a drum. */
export function drawLauncher(pen: Pen, aim: number, armed: boolean): void {
  shadow(pen, 0, 0.2, 0.52);
  box(pen, -0.42, -0.26, 0.84, 0.64, ramp(pen, -0.42, 0, 0.42, 0, "#77738a", "#444152"), outline, 0.26);
  oval(pen, 0, -0.08, 0.42, 0.3, "#8b879c", outline);
  const head = (): void => {
    shape(pen, "M-12-16L-48-36-28-6zM-12 16L-48 36-28 6z", "#f0e2bd", outline);
    shape(pen, "M-30 0C-30-30 6-30 18-15L50-14Q60 0 50 14L18 15C6 30-30 30-30 0z", armed ? "#b8392c" : "#6e4a48", outline);
    shape(pen, "M-26 0l10-6 8 6 8-5 8 5 8-4 8 4-8 4-8-4-8 5-8-5-8 6z", "#e0b04f");
    shape(pen, "M0-21l16 10-14 1zM0 21l16-10-14-1z", armed ? "#ffe36b" : outline, outline);
    oval(pen, 0.5, 0, 0.06, 0.11, armed ? "#ffb347" : outline, outline);
  };
  at(pen, 0, -lift, head, aim);
  lamp(pen, 0, 0.29, armed);
}

export function drawFireball(pen: Pen, heading: number, damage: number, time: number): void {
  glow(pen, 0, -lift, 0.8 + 0.1 * damage, "#ff6a1c", 0.7);
  at(pen, 0, -lift, () => flame(pen, 0, 0.12, 1.5 + 0.2 * damage, time * 2), heading - tau / 4);
  disc(pen, 0, -lift, 0.21, "#ff9a2e");
  disc(pen, 0, -lift, 0.15, damage > 2 ? "#ffffff" : "#ffe9a3");
}
