import { clamp } from "../../kit/paint";
import type { Body } from "../game";
import { add, mix, Pose, sub, type V } from "../gl/math";
import { type Paint, paint, Shape } from "../gl/shape";
import { halfHeight, isRifle, Side } from "../terms";
import { weapon } from "./weapons";

type Outfit = Record<"shirt" | "trousers" | "vest" | "pouch" | "mask" | "glove" | "band", Paint>;

export function outfit(side: number): Outfit {
  const t = side === Side.t;
  const either = (terrorist: number, counter: number): Paint => paint(t ? terrorist : counter, 0.12);
  return {
    shirt: either(0x9a4a2e, 0x35588f),
    trousers: either(0x6d6240, 0x283a5c),
    vest: either(0x4a3824, 0x1b2230),
    pouch: either(0x8a7448, 0x39445a),
    mask: either(0x26221f, 0x1c2028),
    glove: either(0x4b3a2a, 0x2c3038),
    band: either(0xf0b23c, 0x8fd0ff),
  };
}

export const skin = paint(0xc9936c, 0.1);
const boot = paint(0x231f1c, 0.3);
const [hip, knee, shoulder, neck] = [0.98, 0.54, 1.47, 1.6];
const Bone = { trunk: 0, head: 1, rightArm: 2, leftArm: 3, legs: 4 };
const gripOf = (rifle: boolean): V => (rifle ? [0.19, 1.42, 0.13] : [0.42, 1.46, 0.07]);
/** The server sends a body only if something within this distance of its middle could show. */
const reach = 0.73;

function build(side: number, rifle: boolean): Shape {
  const [s, o] = [new Shape(), outfit(side)];
  s.ball([0, 1, 0], [0.18, 0.17, 0.25], o.trousers);
  s.ball([0, 1.3, 0], [0.18, 0.33, 0.28], o.shirt);
  s.brick([0, 1.3, 0], [0.39, 0.44, 0.43], o.vest);
  s.ball([0, 1.05, 0], [0.195, 0.06, 0.262], boot);
  for (const z of [-0.12, 0, 0.12]) s.brick([0.21, 1.2, z], [0.08, 0.17, 0.1], o.pouch);
  s.brick([-0.2, 1.4, 0], [0.03, 0.08, 0.26], o.band);
  s.limb([0, 1.52, 0], [0.01, 1.66, 0], 0.1, 0.08, side === Side.t ? o.band : o.mask);

  s.layer = Bone.head;
  s.ball([0.01, 1.73, 0], [0.14, 0.165, 0.128], o.mask);
  if (side === Side.t) {
    s.ball([0.06, 1.735, 0], [0.1, 0.045, 0.108], skin);
    for (const z of [-0.045, 0.045]) s.brick([0.148, 1.738, z], [0.014, 0.02, 0.03], boot);
    s.ball([0.005, 1.785, 0], [0.146, 0.125, 0.136], paint(0x982a24), 0);
    s.limb([-0.14, 1.8, 0], [-0.19, 1.66, 0.03], 0.03, 0.015, paint(0x982a24));
  } else {
    s.ball([0, 1.78, 0], [0.175, 0.15, 0.16], paint(0x2c4268, 0.5), -0.1);
    s.brick([0.125, 1.73, 0], [0.08, 0.07, 0.19], paint(0x78c4e8, 1));
    s.tube([0, 1.72, -0.15], [0, 1.72, 0.15], 0.05, o.vest);
  }

  const grip = gripOf(rifle);
  const arms: [bone: number, z: number, elbow: V, hand: V][] = [
    [Bone.rightArm, 0.29, rifle ? [0.02, 1.22, 0.35] : [0.2, 1.32, 0.28], grip],
    [Bone.leftArm, -0.29, [0.22, 1.28, -0.23], rifle ? [0.42, 1.42, 0.1] : [0.42, 1.43, 0.01]],
  ];
  for (const [bone, z, elbow, hand] of arms) {
    s.layer = bone;
    s.limb([0, shoulder, z], elbow, 0.094, 0.074, o.shirt);
    const upperArm = (share: number): V => add([0, shoulder, z], sub(elbow, [0, shoulder, z]), share);
    s.tube(upperArm(0.3), upperArm(0.5), 0.092, o.band);
    s.limb(elbow, hand, 0.066, 0.045, side === Side.t ? skin : o.shirt);
    s.ball(hand, [0.07, 0.06, 0.06], o.glove);
  }
  [-0.14, 0.14].forEach((z, i) => {
    s.layer = Bone.legs + 2 * i;
    s.limb([0, hip - 0.04, z], [0, knee, z * 1.15], 0.135, 0.1, o.trousers);
    s.brick([0, 0.76, z * 1.85], [0.14, 0.17, 0.07], o.pouch);
    s.layer++;
    s.limb([0, knee, z * 1.15], [0, 0.18, z * 1.2], 0.1, 0.08, o.trousers);
    s.ball([0.07, knee, z * 1.15], [0.06, 0.09, 0.08], o.vest);
    s.slab(
      [
        [-0.1, 0],
        [0.21, 0],
        [0.2, 0.08],
        [0.08, 0.14],
        [0.08, 0.24],
        [-0.1, 0.24],
      ],
      0.16,
      boot,
      z * 1.2,
    );
  });
  return s;
}

const shapes = new Map<string, Shape>();

export function soldier(side: number, item: number): Shape {
  const key = `${side} ${isRifle(item)}`;
  const shape = shapes.get(key) ?? build(side, isRifle(item));
  shapes.set(key, shape);
  return shape;
}

/** What the page adds to a body's state, to move it. All but the first two are from 0 to 1. */
export interface Motion {
  /** The angle of the walking cycle, and the yaw of the walk. */
  stride: number;
  course: number;
  pace: number;
  fallen: number;
  working: number;
  reloading: number;
  kick: number;
}

export interface Stance {
  bones: Pose[];
  held: Pose;
  back: Pose;
}

export function stance(body: Body, motion: Motion, time: number): Stance {
  const { stride, pace, fallen, working, reloading, kick } = motion;
  const feet = new Pose([body.Pos.X, body.Pos.Y - halfHeight, body.Pos.Z]).yaw(body.Yaw);
  // A corpse lies on its back with its knees drawn up, which keeps it within reach.
  const drop = fallen * fallen;
  const root = feet
    .move(0.16 * drop, hip - 0.8 * drop - 0.1 * working - 0.04 * pace * Math.abs(Math.sin(stride)), 0)
    .pitch((drop * Math.PI) / 2)
    .sized(1 - 0.08 * drop)
    .move(0, -hip, 0);
  const aim = clamp(body.Pitch, -0.7, 0.7) * (1 - fallen);
  const trunk = root.bend(hip, -0.22 * working - 0.04 * pace);
  const arms = trunk
    .move(-0.05 * kick, 0, 0)
    .bend(shoulder, mix(aim + 0.1 * kick - 0.45 * reloading, -1.1, Math.max(working, drop)));
  const fumble = (reloading + working * 0.4) * (0.25 * Math.sin(time * 9) - 0.3);
  const bones = [trunk, trunk.bend(neck, 0.7 * aim - 0.4 * working), arms, arms.bend(shoulder, fumble)];

  // Legs turn part of the way to a sidestep, and go backwards for the rest.
  const turn = motion.course - body.Yaw;
  const forwards = Math.cos(turn) < -0.2 ? -1 : 1;
  const hips = root.yaw(0.7 * pace * forwards * Math.sin(turn) * (Math.PI / 2));
  for (const phase of [stride * forwards, stride * forwards + Math.PI]) {
    const thigh = hips.bend(hip, 0.1 + pace * 0.55 * Math.sin(phase) + 0.4 * working + drop * 0.95);
    bones.push(thigh, thigh.bend(knee, -0.18 - pace * 0.9 * Math.max(Math.cos(phase + 0.4), 0) - 0.8 * working - 2.2 * drop));
  }
  const grip = gripOf(isRifle(body.Holding));
  const held = arms.move(...grip).sized(Math.min((reach - grip[0]) / weapon(body.Holding).muzzle[0], 1.25));
  return {
    bones,
    held,
    back: trunk
      .move(-0.2, 1.27, 0)
      .pitch(Math.PI / 2)
      .sized(1.3),
  };
}
