/** The floors and walls, which are painted once. */
import type { Floor } from "../floor";
import { paintLava } from "./lava";
import { at, blank, box, disc, line, noise, outline, oval, type Pen, ramp, rect, shape, stroke, tau } from "./pen";

export const bedrock = "#030206";

/** The hue, saturation and lightness of each kind of ground. */
const tints: Record<string, [number, number, number]> = { ",": [215, 14, 57], $: [36, 24, 54], ":": [30, 6, 44] };

export function paintStone(floor: Floor, pixelsPerTile: number): HTMLCanvasElement {
  const pen = blank(floor.width * pixelsPerTile, floor.height * pixelsPerTile);
  pen.scale(pixelsPerTile, pixelsPerTile);
  rect(pen, 0, 0, floor.width, floor.height, bedrock);
  for (const { x, y, ground } of floor.tiles()) {
    if (!floor.isWall(x, y)) at(pen, x, y, () => (ground === "~" ? lava(pen, floor, x, y) : paving(pen, x, y, ground)));
  }
  furnishings(pen);
  for (const { x, y, ground } of floor.tiles()) {
    at(pen, x, y, () => {
      if (!floor.isWall(x, y)) footOfWalls(pen, floor, x, y);
      else if (floor.isFace(x, y)) face(pen, floor, x, y);
      else cap(pen, floor, x, y);
      if (ground === "T") sconce(pen);
    });
  }
  for (const { X, Y } of floor.find("A")) at(pen, X - 0.5, Y - 0.5, () => jambs(pen));
  return pen.canvas;
}

function slab(pen: Pen, x: number, y: number, w: number, h: number, hue: number, saturation: number, lightness: number): void {
  const tone = (lift: number): string => `hsl(${hue} ${saturation}% ${lightness + lift}%)`;
  box(pen, x + 0.02, y + 0.02, w - 0.04, h - 0.04, tone(-8), undefined, 0.06);
  box(pen, x + 0.02, y + 0.02, w - 0.04, h - 0.075, tone(5), undefined, 0.06);
  box(pen, x + 0.03, y + 0.045, w - 0.05, h - 0.1, tone(0), undefined, 0.06);
}

function paving(pen: Pen, x: number, y: number, ground: string): void {
  const [hue, saturation, lightness] = tints[ground] ?? [26, 8, 52];
  rect(pen, 0, 0, 1, 1, `hsl(${hue} ${saturation}% ${lightness - 19}%)`);
  const cut = ground === "," || ground === "$" ? 0 : noise(x, y);
  const w = cut > 0.72 ? 0.5 : 1;
  const h = cut > 0.86 || (cut > 0.55 && cut <= 0.72) ? 0.5 : 1;
  const checker = cut === 0 && (x + y) % 2 ? -5 : 0;
  for (let u = 0; u < 1; u += w) {
    for (let v = 0; v < 1; v += h) {
      slab(
        pen,
        u,
        v,
        w,
        h,
        hue + 24 * noise(x + u, y + v, 1) - 12,
        saturation,
        lightness + checker + 6 * noise(x + u, y + v, 2) - 3,
      );
    }
  }
  for (let i = 0; i < 9; i++) {
    const [u, v, size] = [noise(x, y, 10 + i), noise(x, y, 30 + i), noise(x, y, 50 + i)];
    oval(pen, 0.1 + 0.8 * u, 0.1 + 0.8 * v, 0.01 + 0.04 * size, 0.01 + 0.02 * size, i % 3 ? "#00000012" : "#ffffff12");
  }
  const wear = noise(x, y, 3);
  if (wear > 0.9) at(pen, 0.5, 0.5, () => shape(pen, "M-4-46l9 17-8 13 12 16-2 17-2-16-13-17 8-13z", "#00000050"), wear * 200);
  if (ground === "$") coins(pen, x, y);
  else if (ground === "." && wear < 0.007) at(pen, 0.5, 0.5, () => bones(pen), wear * 90 - 0.5);
}

function coins(pen: Pen, x: number, y: number): void {
  for (let i = 0; i < 16 * noise(x, y, 4) ** 2; i++) {
    oval(pen, 0.12 + 0.76 * noise(x, y, 70 + i), 0.12 + 0.76 * noise(x, y, 90 + i), 0.08, 0.055, "#ffd257", "#8a5a14");
  }
}

function bones(pen: Pen): void {
  line(pen, 0.02, 0.2, 0.34, 0.08, "#cfc7b2", 0.05);
  line(pen, 0.08, 0.04, 0.3, 0.24, "#bdb5a0", 0.05);
  shape(pen, "M-30-6a14 13 0 1 1 22 0v9h-22z", "#d8d0bb", "#4a443c");
  for (const x of [-0.245, -0.135]) disc(pen, x, -0.13, 0.036, "#3a342e");
}

function lava(pen: Pen, floor: Floor, x: number, y: number): void {
  paintLava(pen, x, y);
  const shore = (u: number, v: number): boolean => floor.ground(x + u, y + v) !== "~" && !floor.isWall(x + u, y + v);
  if (shore(0, -1)) rect(pen, 0, 0, 1, 0.34, ramp(pen, 0, 0, 0, 0.34, "#241a1c", "#4a1d12", "#b5380c"));
  for (const along of [0, 0.5]) {
    if (shore(0, -1)) slab(pen, along, -0.03, 0.5, 0.2, 15, 10, 30);
    if (shore(0, 1)) slab(pen, along, 0.82, 0.5, 0.2, 15, 10, 30);
    if (shore(-1, 0)) slab(pen, -0.03, along, 0.2, 0.5, 15, 10, 30);
    if (shore(1, 0)) slab(pen, 0.83, along, 0.2, 0.5, 15, 10, 30);
  }
}

/** The ring in which heroes begin, and the carpet that leads to the treasure. */
function furnishings(pen: Pen): void {
  at(pen, 6.5, 28.5, () => {
    for (const radius of [1.75, 1.35]) {
      pen.beginPath();
      pen.arc(0, 0, radius, 0, tau);
      stroke(pen, "#b8fff066", 0.05);
    }
    for (let i = 0; i < 16; i++) {
      const rune = ["M-8-164h4v18h-4zM4-164h4v18H4z", "M0-166l9 11-9 11-9-11z", "M-9-147l9-18 9 18z"][i % 3] ?? "";
      at(pen, 0, 0, () => shape(pen, rune, "#b8fff077"), (i * tau) / 16);
    }
  });
  box(pen, 12.6, 12.4, 1.8, 6.1, "#7d1f2b", "#2a0c12");
  pen.strokeStyle = "#d9a441";
  pen.lineWidth = 0.05;
  pen.strokeRect(12.76, 12.56, 1.48, 5.78);
  for (let y = 13.9; y < 18; y++) at(pen, 13.5, y, () => shape(pen, "M0-26l22 26-22 26-22-26z", "#962a35", "#d9a441"));
}

function footOfWalls(pen: Pen, floor: Floor, x: number, y: number): void {
  const shade = ["#05030c88", "#05030c00"];
  if (floor.isWall(x, y - 1)) rect(pen, 0, 0, 1, 0.55, ramp(pen, 0, 0, 0, 0.55, ...shade));
  if (floor.isWall(x - 1, y)) rect(pen, 0, 0, 0.35, 1, ramp(pen, 0, 0, 0.35, 0, ...shade));
  if (floor.isWall(x + 1, y)) rect(pen, 0.65, 0, 0.35, 1, ramp(pen, 1, 0, 0.65, 0, ...shade));
  if (floor.ground(x, y) === "~" || !floor.isWall(x, y - 1)) return;
  for (let i = 0; i < 14 * noise(x, y, 6) - 7; i++) {
    oval(pen, 0.1 + 0.8 * noise(x, y, 110 + i), 0.03 + 0.14 * noise(x, y, 130 + i), 0.1, 0.05, i % 2 ? "#4f6b3a99" : "#3d573199");
  }
  if (floor.isWall(x - 1, y)) cobweb(pen);
}

function cobweb(pen: Pen): void {
  for (const angle of [0.15, 0.6, 1, 1.42]) line(pen, 0, 0, 0.7 * Math.cos(angle), 0.7 * Math.sin(angle), "#ffffff50", 0.014);
  for (const r of [0.24, 0.42, 0.6]) {
    pen.beginPath();
    pen.moveTo(r, 0.04);
    pen.quadraticCurveTo(r * 0.55, r * 0.55, 0.04, r);
    stroke(pen, "#ffffff50", 0.014);
  }
}

/** The side of a wall that faces the viewer. */
function face(pen: Pen, floor: Floor, x: number, y: number): void {
  pen.beginPath();
  pen.rect(0, 0, 1, 1);
  pen.clip();
  rect(pen, 0, 0, 1, 1, "#26222c");
  for (let row = 0; row < 4; row++) {
    for (let u = row % 2 ? -0.25 : 0; u < 1; u += 0.5) {
      const n = noise(x + u, y + row / 4, 7);
      slab(pen, u, row / 4, 0.5, 0.27, 255 + 30 * n, 9, 42 + 10 * n - 3 * row);
    }
  }
  if (!floor.isWall(x - 1, y)) rect(pen, 0, 0, 0.04, 1, outline);
  if (!floor.isWall(x + 1, y)) rect(pen, 0.96, 0, 0.04, 1, outline);
  const bare = [-1, 0, 1].every((u) => floor.ground(x + u, y) === "#" && floor.isFace(x + u, y));
  if (bare && x % 3 === 1) {
    shape(pen, "M26 10h48v74L50 68 26 84z", y > 20 ? "#27527d" : "#8a2531", outline);
    shape(pen, "M50 24l12 16-12 16-12-16z", "#e0b04f");
    line(pen, 0.2, 0.1, 0.8, 0.1, "#b98a3c", 0.06);
  }
}

/** The top of a wall: a course of stones along each edge that a room or a face touches. */
function cap(pen: Pen, floor: Floor, x: number, y: number): void {
  const open = (u: number, v: number): boolean => !floor.isWall(x + u, y + v) || floor.isFace(x + u, y + v);
  for (const u of [0, 1]) {
    for (const v of [0, 1]) {
      if (!open(2 * u - 1, 0) && !open(0, 2 * v - 1) && !open(2 * u - 1, 2 * v - 1)) continue;
      rect(pen, u / 2, v / 2, 0.5, 0.5, "#1b1822");
      slab(pen, u / 2, v / 2, 0.5, 0.5, 250, 10, 55 + 9 * noise(x + u / 2, y + v / 2, 8));
    }
  }
}

function jambs(pen: Pen): void {
  for (const x of [-0.14, 0.9]) for (const y of [0, 0.33, 0.66]) slab(pen, x, y, 0.24, 0.36, 250, 10, 60);
}

function sconce(pen: Pen): void {
  oval(pen, 0.5, 0.2, 0.2, 0.2, "#00000030");
  box(pen, 0.42, 0.55, 0.16, 0.2, "#2c2a33", outline);
  shape(pen, "M46 78l-3-30h14l-3 30z", "#6b4526", outline);
  shape(pen, "M36 38h28l-6 13H42z", "#3a3742", outline);
}

export function flame(pen: Pen, x: number, y: number, size: number, time: number): void {
  at(pen, x, y, () => {
    pen.transform(size, 0, 0.16 * size * Math.sin(time * 9), size * (1 + 0.12 * Math.sin(time * 14.3)), 0, 0);
    shape(pen, "M0 4C-22 2-16-20-8-26c0 6 3 7 4 3C-3-30 0-36 3-42 8-28 24-4 0 4z", "#ff7a1c");
    shape(pen, "M0 3C-13 1-9-13 1-26 5-16 14-1 0 3z", "#ffd35c");
    oval(pen, 0, -0.04, 0.04, 0.06, "#fffbe6");
  });
}
