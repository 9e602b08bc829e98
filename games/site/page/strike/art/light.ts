import { clamp } from "../../kit/paint";
import { unit, type V } from "../gl/math";
import type { Block } from "../terms";

/** The direction of the sun. */
export const sun = unit([-0.52, 0.72, 0.4]);
/** The baked light covers this many metres each way from the middle, with this many texels across. */
export const lightExtent = 26;
export const lightSize = 1024;
export const shadowCeiling = 4;

const texel = (2 * lightExtent) / lightSize;
const contactReach = 1.1;
const indexOf = (metres: number): number => clamp(Math.floor((metres + lightExtent) / texel), 0, lightSize - 1);

/**
 * Every block stands on the floor, so one picture from above holds all shadows. Red is the height below which a place is
 * shaded, green how open it is to the sky, and blue the sun on the floor, with soft edges.
 */
export class Light {
  readonly pixels = new Uint8ClampedArray(4 * lightSize * lightSize);

  constructor(blocks: Block[]) {
    for (let i = 0; i < this.pixels.length; i++) this.pixels[i] = i % 4 ? 255 : 0;
    for (const block of blocks) this.cast(block);
  }

  /** How much of the sun reaches a thing of about a person's size. */
  at([x, y, z]: V): number {
    let lit = 0;
    for (let i = 0; i < 9; i++) {
      const at = indexOf(z + 0.15 * Math.sin(i)) * lightSize + indexOf(x + 0.15 * Math.cos(i));
      lit += clamp(0.5 + 1.5 * (y - ((this.pixels[4 * at] ?? 0) / 255) * shadowCeiling)) / 9;
    }
    return lit;
  }

  private cast({ Min, Max }: Block): void {
    const { pixels } = this;
    const [runX, runZ] = [sun[0] / sun[1], sun[2] / sun[1]];
    const margin = Max.Y + contactReach;
    for (let row = indexOf(Min.Z - margin), lastRow = indexOf(Max.Z + margin); row <= lastRow; row++) {
      const z = (row + 0.5) * texel - lightExtent;
      const [z0, z1] = [(Min.Z - z) / runZ, (Max.Z - z) / runZ];
      for (let column = indexOf(Min.X - margin), last = indexOf(Max.X + margin); column <= last; column++) {
        const x = (column + 0.5) * texel - lightExtent;
        const x0 = (Min.X - x) / runX;
        const x1 = (Max.X - x) / runX;
        // A ray to the sun is over the block from when it has risen by the first until it has by the second.
        const enters = Math.max(Math.min(x0, x1), Math.min(z0, z1), 0);
        const leaves = Math.min(Math.max(x0, x1), Math.max(z0, z1));
        const at = 4 * (row * lightSize + column);
        // Leaving out the rim of its sunny faces keeps a dark line from inner corners.
        if (enters <= leaves && leaves > 0.12) pixels[at] = Math.max(pixels[at] ?? 0, ((Max.Y - enters) / shadowCeiling) * 255);
        const depth = Math.min(leaves - enters, Max.Y - enters) / (0.1 + 0.04 * enters);
        pixels[at + 2] = Math.min(pixels[at + 2] ?? 0, 255 * (0.5 - depth));
        const dx = Math.max(Min.X - x, x - Max.X, 0);
        const dz = Math.max(Min.Z - z, z - Max.Z, 0);
        const near = Math.max(1 - Math.sqrt(dx * dx + dz * dz) / contactReach, 0);
        pixels[at + 1] = Math.min(pixels[at + 1] ?? 0, 255 * (1 - 0.36 * near * near));
      }
    }
  }
}
