import { clamp } from "../kit/paint";
import { outfit, skin } from "./art/soldier";
import { bomb, weapon } from "./art/weapons";
import { add, ease, type Pose, sub, type V, wrap } from "./gl/math";
import type { Renderer } from "./gl/renderer";
import { Shape } from "./gl/shape";
import { Item, isGun, isRifle, Side } from "./terms";

/** Bone 0 is the right hand about a grip, and bone 1 the left one under a barrel. */
function arms(side: number): Shape {
  const [s, o] = [new Shape(), outfit(side)];
  const finger = o.pouch;
  const forearm = (wrist: V, cuff: V, elbow: V): void => {
    s.limb(wrist, cuff, 0.025, 0.034, skin);
    s.tube(wrist, add(wrist, sub(cuff, wrist), 0.3), 0.031, o.vest);
    s.limb(cuff, elbow, 0.04, 0.058, o.shirt);
  };
  s.limb([-0.012, -0.016, 0.014], [-0.06, -0.04, 0.025], 0.033, 0.029, o.glove);
  for (let i = 0; i < 3; i++)
    s.limb([0.022 - 0.004 * i, -0.012 - 0.018 * i, 0.016], [0.018 - 0.004 * i, -0.014 - 0.018 * i, -0.018], 0.01, 0.009, finger);
  s.limb([-0.035, 0.004, -0.012], [0.012, 0.018, -0.022], 0.014, 0.009, finger);
  forearm([-0.07, -0.045, 0.027], [-0.15, -0.09, 0.055], [-0.4, -0.24, 0.16]);
  s.layer = 1;
  s.limb([0.005, -0.018, -0.01], [-0.04, -0.045, -0.035], 0.032, 0.028, o.glove);
  for (let i = 0; i < 4; i++) s.limb([0.035 - 0.019 * i, -0.015, 0.022], [0.04 - 0.019 * i, 0.026, 0.029], 0.01, 0.009, finger);
  s.limb([-0.018, -0.01, -0.028], [0.006, 0.014, -0.031], 0.015, 0.012, o.glove);
  s.limb([0.006, 0.014, -0.031], [0.036, 0.024, -0.028], 0.011, 0.009, finger);
  forearm([-0.05, -0.052, -0.04], [-0.12, -0.11, -0.085], [-0.36, -0.32, -0.24]);
  return s;
}

/** What the first-person model is doing. */
export interface Grasp {
  item: number;
  side: number;
  stride: number;
  pace: number;
  /** How far a reload has got, from 0 to 1. */
  reload: number;
  planting: boolean;
  defusing: boolean;
}

/** The weapon and the arms at the bottom of the screen. */
export class Hands {
  /** Where the muzzle was last drawn. */
  muzzle: V = [0, 0, 0];
  private readonly shapes = [arms(Side.t), arms(Side.ct)];
  private item = -1;
  private lowered = 1;
  private sinceShot = 9;
  private trailing = { yaw: 0, pitch: 0 };

  fire(): void {
    this.sinceShot = 0;
  }

  draw(renderer: Renderer, eye: Pose, grasp: Grasp, lit: number, dt: number): void {
    const item = grasp.planting ? bomb : grasp.item;
    if (item !== this.item) [this.item, this.lowered] = [item, 1];
    this.lowered = ease(this.lowered, grasp.defusing ? 0.8 : 0, 11, dt);
    const pose = this.place(eye, grasp, dt);
    this.sinceShot += dt;

    const { shape, muzzle } = weapon(item);
    const out = clamp(Math.min(grasp.reload - 0.12, 0.72 - grasp.reload) * 5) ** 2;
    const magazine = pose.move(-0.04 * out, -0.3 * out, -0.03 * out);
    const reaching = clamp(Math.min(grasp.reload, 0.9 - grasp.reload) * 8);
    let left = magazine.move(0, -0.04 - 0.03 * reaching, 0.002);
    if (isRifle(item)) left = magazine.move(0.27 - 0.13 * reaching, 0.025 - 0.1 * reaching, 0);
    else if (item === bomb) left = pose.move(0, 0, -0.09);
    else if (!isGun(item)) left = eye.move(0, -2, 0);
    let right = pose;
    if (item === bomb) right = pose.move(-0.07, 0.14 + 0.012 * Math.sin(this.sinceShot * 18), 0.03);
    else if (item === Item.knife)
      right = pose
        .pitch(-Math.PI / 2)
        .move(0, 0.03, 0)
        .pitch(0.3);
    renderer.model(shape, [pose, magazine], lit);
    const hands = this.shapes[grasp.side - 1];
    if (hands) renderer.model(hands, [right, left], lit);
    this.muzzle = pose.point(muzzle[0] + 0.03, muzzle[1], 0);
  }

  private place(eye: Pose, { stride, pace, reload }: Grasp, dt: number): Pose {
    const { item, lowered, trailing } = this;
    const [yaw, pitch] = [Math.atan2(-eye.right[0], eye.right[2]), Math.asin(clamp(eye.ahead[1], -1, 1))];
    const lagYaw = ease(clamp(wrap(trailing.yaw - yaw), -0.3, 0.3), 0, 14, dt);
    const lagPitch = ease(clamp(trailing.pitch - pitch, -0.3, 0.3), 0, 14, dt);
    this.trailing = { yaw: yaw + lagYaw, pitch: pitch + lagPitch };
    const base = eye
      .yaw(0.12 * lagYaw)
      .pitch(0.12 * lagPitch)
      .move(0, -0.2 * lowered - 0.008 * pace * Math.abs(Math.cos(stride)), 0.009 * pace * Math.sin(stride));
    if (item === bomb) return base.move(0.5, -0.2, 0.02).pitch(0.7);
    if (!isGun(item)) {
      const swing = Math.sin(Math.PI * Math.sqrt(clamp(this.sinceShot / 0.38)));
      const held = base.move(0.52 + 0.14 * swing, -0.19 + 0.05 * swing, 0.25 - 0.25 * swing);
      return item === Item.knife ? held.yaw(-0.5 - 0.7 * swing).pitch(1.1 - 1.1 * swing - lowered) : held.pitch(0.15).yaw(-0.3);
    }
    const heavy = item === Item.awp;
    const kick = Math.exp(-this.sinceShot * (heavy ? 5 : 15)) * (heavy ? 2 : 1);
    const tilt = Math.sin((Math.PI / 2) * clamp(Math.min(reload, 1 - reload) * 7));
    const rifle = isRifle(item);
    return base
      .move((rifle ? 0.4 : 0.48) - 0.035 * kick, (rifle ? -0.215 : -0.18) + 0.05 * tilt, 0.21)
      .yaw(-0.1 - 0.3 * tilt)
      .pitch(0.03 + (rifle ? 0.04 : 0.2) * kick + 0.3 * tilt - 0.6 * lowered)
      .roll(0.45 * tilt - 0.05);
  }
}
