/** The server withholds enemies behind a cloud's core, so while it does, the core is drawn as a solid. */
import type { Clock } from "tickwire";
import { clamp, noise, tau } from "../kit/paint";
import { Layer } from "./art/textures";
import { type Effects, faded } from "./effects";
import type { Cloud } from "./game";
import { add, distance, dot, mix, type Pose, sub, type V, vec } from "./gl/math";
import { type Paint, paint, pairs } from "./gl/shape";

const clearAir: Paint = [0.86, 0.84, 0.79, 1 / 190];
const grey = paint(0xaeb0b0, 1);
/** The solid is a little larger than the server's core, which has a radius of 2.5 and a height of 3.5. */
const [radius, height] = [2.6, 3.55];
/** From inside, nothing shows beyond this. */
const sight = 2.2;
const puffsInRing = 13;

/** The cloud is whole a little before the server's second is up, and thins only once the players drawn are from after it. */
function stateOf({ Lasts }: Cloud, clock: Clock): { grown: number; opacity: number } {
  const grown = 1 - (1 - clamp((clock.server - Lasts.From) / clock.tickRate / 0.8)) ** 2;
  return { grown, opacity: clamp((Lasts.Until - clock.interpolated) / clock.tickRate / 1.8) * clamp(2 * grown) };
}

/** The air about an eye, for a Lens. */
export function hazeAt(eye: V, clouds: Cloud[], clock: Clock): Paint {
  let depth = 0;
  for (const cloud of clouds) {
    const { grown, opacity } = stateOf(cloud, clock);
    const outside = Math.hypot(eye[0] - cloud.Pos.X, eye[2] - cloud.Pos.Z) - radius * grown;
    depth = Math.max(depth, clamp(1.3 - outside / 0.45) * opacity);
  }
  const tint = (i: 0 | 1 | 2): number => mix(clearAir[i], grey[i], clamp(3 * depth));
  return [tint(0), tint(1), tint(2), mix(clearAir[3], 1 / sight, depth ** 3)];
}

export function drawClouds(effects: Effects, eye: Pose, clouds: Cloud[], clock: Clock): void {
  const time = clock.server / clock.tickRate;
  const far = (cloud: Cloud): number => distance(vec(cloud.Pos), eye.at);
  for (const cloud of clouds.toSorted((a, b) => far(b) - far(a))) {
    const { grown, opacity } = stateOf(cloud, clock);
    const [base, wide, high] = [vec(cloud.Pos), radius * grown, height * grown];
    for (const spread of [1.7, 1.5, 1.35]) effects.patch(Layer.puff, base, [0, 1, 0], spread * wide, faded(grey, opacity));
    effects.sprites.layer = Layer.plain;
    const profile = pairs([0, wide, high, wide, high + 0.2, 0]);
    effects.sprites.lathe(base, [0, 1, 0], profile, faded(grey, opacity ** 3), 16);

    const puffs: { at: V; i: number }[] = [];
    for (let i = 0; i < 4 * puffsInRing; i++) {
      const ring = Math.floor(i / puffsInRing);
      const angle = ((i + ring / 2 + 0.4 * noise(i, 1)) / puffsInRing) * tau + time * (ring % 2 ? 0.04 : -0.03);
      const out: V = [Math.cos(angle), 0, Math.sin(angle)];
      const at = add(add(base, out, wide + 0.05), [0, high * (0.13 + 0.26 * ring) + 0.3 * noise(i, 2), 0]);
      if (dot(out, sub(eye.at, at)) > -0.45 * distance(eye.at, at)) puffs.push({ at, i });
    }
    for (const { at, i } of puffs.sort((a, b) => distance(b.at, eye.at) - distance(a.at, eye.at))) {
      const share = opacity * clamp(distance(at, eye.at) - 0.9);
      const light = 0.68 + 0.05 * (at[1] - base[1]) + 0.08 * noise(i, 3);
      const color = faded([light, light, light, 1], share);
      if (share > 0)
        effects.billboard(eye, Layer.puff, at, (1.1 + 0.25 * noise(i, 4)) * grown, color, 0.5 * Math.sin(time * 0.4 + i));
    }
  }
}
