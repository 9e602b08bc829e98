/** Ships, the pod and shots. Each is drawn around the origin, and faces right. */
import { tau } from "../../kit/paint";
import { disc, fade, light, line, mirrored, type Pen, shape } from "./pen";

/** `bank` is from -1 for climbing to 1 for diving. */
export function drawShip(pen: Pen, color: string, time: number, bank = 0, thrust = 0): void {
  const flame = 13 + 9 * thrust + 3 * Math.sin(time * 70);
  light(pen, -16 - flame / 2, 0, 8, color, 0.9, flame / 6);
  light(pen, -19, 0, 4, "#ffffff", 1, 2);
  pen.save();
  pen.rotate(bank * 0.12);
  mirrored(pen, (side) => {
    pen.scale(1, 1 + 0.3 * bank * side);
    shape(pen, "M4-3-9-12-17-12-12-7-14-2Z", color, "#06101c");
    shape(pen, "M-12-12.8H2L6-11.6 2-10.4H-12Z", "#dfeaf5");
  });
  shape(pen, "M21 1 8-3.5-3-6-16-4.5-18 0-16 4.5-4 6 9 3.8Z", fade(pen, -6, 6, "#ffffff", "#b4c4d8", "#4c5c78"), "#06101c");
  shape(pen, "M-15 1H12L9 2.6H-14Z", color);
  shape(pen, "M11-1.5C8-6 2-7-2-5L0-1.5Z", fade(pen, -6, -1, "#fff3c4", "#ff9d2e"), "#06101c");
  pen.restore();
}

/** The light that gathers at a ship's nose. */
export function drawCharge(pen: Pen, color: string, time: number, charge: number): void {
  const size = 3 + 1.6 * charge + Math.sin(time * 40);
  light(pen, 25, 0, size * 3, color);
  disc(pen, 25, 0, size * 0.55, "#ffffff");
  for (let i = 0; i < 7; i++) {
    const out = 1 - ((time * 2.6 + i * 0.37) % 1);
    const [x, y] = [Math.cos(i * 2.4) * (20 + size), Math.sin(i * 2.4) * (20 + size)];
    line(pen, color, 1.2 * (1 - out), [25 + x * out, y * out], [25 + x * (out + 0.2), y * (out + 0.2)]);
  }
}

export function drawPod(pen: Pen, color: string, time: number): void {
  light(pen, 0, 0, 24, color, 0.7 + 0.2 * Math.sin(time * 6));
  shape(pen, "M0-6 6 0 0 6-6 0Z", "#ffffff", color);
  pen.strokeStyle = color;
  pen.lineWidth = 2.2;
  for (let i = 0; i < 3; i++) {
    pen.beginPath();
    pen.arc(0, 0, 10, time * 4 + (i * tau) / 3, time * 4 + (i * tau) / 3 + 1.3);
    pen.stroke();
  }
}

export function drawMissile(pen: Pen, color: string): void {
  light(pen, -5, 0, 8, color, 1, 2.8);
  shape(pen, "M9 0 3-2.2-14 0 3 2.2Z", "#ffffff");
}

export function drawBeam(pen: Pen, color: string, time: number, strength: number): void {
  const half = 8 * strength + 4;
  light(pen, 0, 0, 13 + strength, color, 1, (half * 1.7) / (13 + strength));
  light(pen, half - 6, 0, 12 + 2 * strength, color);
  pen.save();
  pen.scale(half, 3 + strength / 2);
  shape(pen, "M1 0C1-1.4.5-1-1.3 0 .5 1 1 1.4 1 0Z", "#ffffff");
  pen.restore();
  mirrored(pen, () => {
    const coil = Array.from({ length: 14 }, (_, i) => [half - (i * half) / 6, 7 * Math.sin(i * 0.9 - time * 36)] as const);
    line(pen, color, 1.2, ...coil);
  });
}

export function drawBullet(pen: Pen, time: number): void {
  light(pen, 0, 0, 13 + 2 * Math.sin(time * 18), "#ff3d7a");
  disc(pen, 0, 0, 4.6, "#ff3d7a");
  disc(pen, 0, 0, 2.9, "#ffffff");
}
