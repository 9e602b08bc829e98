import { noise, tau } from "../../kit/paint";
import type { Manual } from "../game";
import { add, cross, distance, scale, type V, vec } from "../gl/math";
import { type Paint, type Point, paint, pairs, Shape } from "../gl/shape";
import { type Block, Material } from "../terms";
import { Layer } from "./textures";

const white = paint(0xffffff);
const red = paint(0xc23a24);
const up: V = [0, 1, 0];
const washes = [0xffffff, 0xffe9c9, 0xf6dccb, 0xf0efe6].map((hex) => paint(hex));
const cargoColors = [0x4f8fc0, 0xd0654a, 0x62a07c, 0xe0a845].map((hex) => paint(hex));
const pick = (from: Paint[], n: number): Paint => from[n % from.length] ?? white;
const storeys = (width: number, height: number): Point => [width / 3, height / 3];

/** The blocks exactly as they collide, what is painted flat on them, and a town that is out of reach. */
export class Arena {
  readonly solid = new Shape();
  readonly painted = new Shape();
  /** What is round, and so drawn as a model. */
  readonly ornaments = new Shape();
  private readonly decorated: V[] = [];

  constructor(private readonly manual: Manual) {
    manual.Blocks.forEach((block, i) => {
      this.block(block, i);
    });
    const edge = Math.max(...manual.Blocks.map((block) => block.Max.X));
    this.solid.layer = Layer.paving;
    this.solid.quad([-edge, 0, edge], [2 * edge, 0, 0], [0, 0, -2 * edge], white, [edge / 2, edge / 2]);
    for (const site of manual.Sites) this.markSite(site);
    this.town(edge);
  }

  private block(block: Block, index: number): void {
    const { solid } = this;
    const [min, max] = [vec(block.Min), vec(block.Max)];
    if (block.Material === Material.crate || block.Material === Material.container) {
      const crate = block.Material === Material.crate;
      solid.layer = crate ? Layer.crate : Layer.container;
      solid.box(min, max, crate ? white : pick(cargoColors, index), (width) => [Math.round(width / (crate ? 1.4 : 2.6)) || 1, 1]);
      return;
    }
    const building = block.Material === Material.building;
    solid.layer = building ? Layer.plaster : Layer.sandstone;
    // Blocks overlap, and faces in one plane would flicker. A millimetre settles which is in front.
    const proud = (index % 5) * 0.001;
    const span = building ? 4.5 : 3;
    solid.box(
      add(min, [-proud, 0, -proud]),
      add(max, [proud, 0, proud]),
      building ? pick(washes, index >> 1) : white,
      (width) => [width / span, 1],
    );
    for (const [middle, normal, width] of faces(min, max)) {
      const along = cross(up, normal);
      const count = Math.floor(width / (building ? 2.6 : 6));
      for (let i = 0; i < count; i++) {
        const at = add(middle, along, ((i + 0.5) / count - 0.5) * width);
        if (!this.isOpen(add(at, along, -0.8), normal) || !this.isOpen(add(at, along, 0.8), normal)) continue;
        // Blocks that overlap share a face, and each would decorate it.
        if (this.decorated.some((other) => distance(other, at) < 2.2)) continue;
        this.decorated.push(at);
        if (!building && width < 12) this.signpost(at, normal);
        else if (i % 3 === 1) this.decal(Layer.door, add(at, up, 1.15), normal, 1.5, 2.3, white);
        else if (building && i === 0) this.signpost(at, normal, true);
        else this.decal(Layer.window, add(at, up, 1.85), normal, 0.9, 1.1, white);
      }
    }
  }

  private isOpen(at: V, normal: V): boolean {
    const [x, , z] = add(at, normal, 0.004);
    const covers = ({ Min, Max, Material: kind }: Block): boolean =>
      kind !== Material.crate && Min.X < x && x < Max.X && Min.Z < z && z < Max.Z;
    return !this.manual.Blocks.some(covers);
  }

  /** Letters a wall with the way to each site, or to the nearer one. Within a site it has that one's letter alone. */
  private signpost(at: V, normal: V, nearerOnly = false): void {
    const along = cross(up, normal);
    const [x, , z] = add(at, normal, 0.5);
    for (const { Name, Min, Max } of this.manual.Sites) {
      const layer = Name === "A" ? Layer.a : Layer.b;
      const [toX, toZ] = [(Min.X + Max.X) / 2 - x, (Min.Z + Max.Z) / 2 - z];
      if ((nearerOnly || Math.abs(z) > 1) && z * Min.Z < 0) continue;
      if (Min.X < x && x < Max.X && Min.Z < z && z < Max.Z) {
        this.decal(layer, add(at, up, 1.75), normal, 1.5, 1.5, red);
        continue;
      }
      const way = Math.sign(toX * along[0] + toZ * along[2]) || 1;
      const middle = add(add(at, up, 1.8), along, nearerOnly ? -0.35 * way : 0.7 * way);
      this.decal(layer, middle, normal, 0.66, 0.66, red);
      this.decal(Layer.arrow, add(middle, along, 0.7 * way), normal, 0.6, 0.5, red, way);
    }
  }

  private decal(layer: number, middle: V, normal: V, width: number, height: number, color: Paint, way = 1): void {
    const along = scale(cross(up, normal), width);
    const corner = add(add(add(middle, along, -0.5), up, -height / 2), normal, 0.012);
    this.painted.layer = layer;
    this.painted.quad(corner, along, scale(up, height), color, [way, 0.995]);
  }

  private markSite({ Name, Min, Max }: Manual["Sites"][number]): void {
    const { painted } = this;
    const [lift, line, dash] = [0.006, 0.14, 0.6];
    const yellow = paint(0xd9a92e);
    painted.layer = Layer.plain;
    for (let x = Min.X + 0.2; x < Max.X; x++) {
      for (const z of [Min.Z + line, Max.Z]) painted.quad([x, lift, z], [dash, 0, 0], [0, 0, -line], yellow);
    }
    for (let z = Min.Z + 0.2; z < Max.Z; z++) {
      for (const x of [Min.X, Max.X - line]) painted.quad([x, lift, z + dash], [line, 0, 0], [0, 0, -dash], yellow);
    }
    painted.layer = Name === "A" ? Layer.a : Layer.b;
    painted.quad([Min.X + 0.5, lift, Math.sign(Min.Z) * 3.2 - 1.2], [0, 0, 2.4], [2.4, 0, 0], red);
  }

  private town(edge: number): void {
    const { solid, ornaments } = this;
    for (let i = 0; i < 40; i++) {
      const [along, out] = [((i >> 2) / 9 - 0.5) * 2.5 * edge, (i % 2 ? 1 : -1) * (edge + 8.5 + 5 * noise(i, 1))];
      const [x, z] = i & 2 ? [along, out] : [out, along];
      const tower = i % 13 === 3;
      const [half, height] = tower ? [1.3, 15] : [2.2 + noise(i, 2), 6 + 3 * Math.floor(2.3 * noise(i, 3) ** 2)];
      const [min, max]: [V, V] = [
        [x - half, 0, z - half],
        [x + half, height, z + half],
      ];
      solid.layer = i % 3 ? Layer.plaster : Layer.sandstone;
      solid.box(min, max, pick(washes, i >> 2), i % 3 ? (width) => [width / 9, 1] : storeys);
      for (const [middle, normal] of faces(min, max)) {
        for (let y = height - 1.6; y > 3; y -= 3) {
          for (const aside of tower ? [0] : [-1.1, 1.1]) {
            this.decal(
              Layer.window,
              add(add(add(middle, up, y), normal, 0.03), cross(up, normal), aside),
              normal,
              0.9,
              1.3,
              white,
            );
          }
        }
      }
      if (tower || i % 7 === 0) {
        const radius = tower ? half : half - 0.3;
        ornaments.ball(
          [x, height + 0.3 * radius, z],
          [radius, 1.1 * radius, radius],
          paint(i % 2 ? 0x4c9a9c : 0xd8c08c, 0.4),
          -0.4,
        );
        ornaments.limb([x, height + radius, z], [x, height + 1.4 * radius + 1, z], 0.12, 0.03, paint(0xc9a552, 1));
      }
      const near = Math.sign(out) * (edge + 2.8);
      if (i % 3 === 1) this.palm(i & 2 ? [along, 0, near] : [near, 0, along], 6 + 2.5 * noise(i, 4));
    }
  }

  private palm(foot: V, height: number): void {
    const top = add(foot, [0.5, height, 0.3]);
    this.ornaments.limb(foot, top, 0.24, 0.13, paint(0x7a6042));
    for (let i = 0; i < 13; i++) {
      const way: V = [Math.cos((i / 13) * tau), 0, Math.sin((i / 13) * tau)];
      const rise = 0.1 + 0.45 * (i % 3);
      const bend = add(add(top, way, 1.1), up, rise - 0.1);
      const green = paint(i % 2 ? 0x4d7236 : 0x65853c);
      this.ornaments.lathe(top, add(way, up, (rise - 0.1) / 1.1), pairs([0, 0.02, 1.15, 0.17]), green, 3);
      this.ornaments.lathe(bend, add(scale(way, 0.85), up, rise * 0.5 - 0.8), pairs([0, 0.19, 1.2, 0]), green, 3);
    }
  }
}

/** The foot of each upright face's middle, its normal and its width. */
function faces(min: V, max: V): [V, V, number][] {
  const [x, z] = [(min[0] + max[0]) / 2, (min[2] + max[2]) / 2];
  return [
    [[min[0], 0, z], [-1, 0, 0], max[2] - min[2]],
    [[max[0], 0, z], [1, 0, 0], max[2] - min[2]],
    [[x, 0, min[2]], [0, 0, -1], max[0] - min[0]],
    [[x, 0, max[2]], [0, 0, 1], max[0] - min[0]],
  ];
}
