import type { Stage } from "../kit/stage";
import { Backdrop } from "../rtype/art/backdrop";
import { drawBeam, drawBullet, drawMissile, drawPod, drawShip } from "../rtype/art/craft";
import { drawBoss, mobs } from "../rtype/art/mobs";
import { livery } from "../rtype/art/pen";
import { field } from "../rtype/terms";

/** The picture is this much of the field, at least. */
const view = { width: 520, height: 250 };

let backdrop: Backdrop | undefined;

/** Two ships take on a boss and its escort. */
export function drawRtype(stage: Stage, time: number): void {
  const pen = stage.begin("#04061a");
  const scale = Math.max(Math.min(stage.width / view.width, stage.height / view.height), stage.width / field.width);
  const at = (x: number, y: number, draw: () => void): void => {
    pen.save();
    pen.translate(x, y);
    draw();
    pen.restore();
  };
  pen.translate(stage.width / 2, stage.height / 2);
  pen.scale(scale, scale);
  pen.lineJoin = pen.lineCap = "round";
  backdrop ??= new Backdrop(1, 1);
  at(-field.width / 2, -field.height / 2 - 50, () => backdrop?.draw(pen, time * 100));

  at(180, 6 * Math.sin(time), () => drawBoss(pen, time, Math.PI, "#ff6b73", 0));
  for (let i = 0; i < 5; i++) {
    at(-50 + i * 30, -72 + 18 * Math.sin(time * 2 + i * 0.8), () => mobs[0]?.draw(pen, time + i, Math.PI));
    const flown = (time * 0.25 + i / 5) % 1;
    at(118 - flown * 420, -35 + flown * (i * 70 - 90), () => drawBullet(pen, time));
  }
  for (const slot of [0, 1]) {
    const height = (when: number): number => -20 + slot * 70 + 20 * Math.sin(when * 1.3 + slot * 2);
    const [x, color] = [-150 - slot * 40, livery(slot)];
    at(x, height(time), () => drawShip(pen, color, time, 0.5 * Math.cos(time * 1.3 + slot * 2)));
    if (slot === 0) at(x, height(time - 0.3) - 44, () => drawPod(pen, color, time));
    for (const lead of slot ? [0, 0.33, 0.66] : [0]) {
      const age = ((time / 0.7 + lead) % 1) * 0.7;
      at(x + 30 + age * 360, height(time - age), () => (slot ? drawMissile(pen, color) : drawBeam(pen, color, time, 4)));
    }
  }
}
