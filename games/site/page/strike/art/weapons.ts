/** Each item is drawn once, from the side and in centimetres, with its grip at the origin. That gives its model and its icon. */
import { type Paint, type Point, paint, pairs, rectangle, Shape } from "../gl/shape";
import { Item } from "../terms";

interface Part {
  outline: Point[];
  color: Paint;
  width: number;
  /** The axis of a part that is round. */
  axis?: [Point, Point];
  /** It comes out in a reload. */
  loose?: boolean;
}

const steel = paint(0x3a3d42, 0.9);
const black = paint(0x212327, 0.55);
const bright = paint(0xa9b0b8, 1);
const wood = paint(0x8a4722, 0.4);
const olive = paint(0x56683f, 0.3);
const dot = paint(0xc8ffb0);

const slab = (color: Paint, width: number, ...points: number[]): Part => ({ color, width, outline: pairs(points) });
const bar = (color: Paint, width: number, ...corners: Parameters<typeof rectangle>): Part => ({
  color,
  width,
  outline: rectangle(...corners),
});
const rod = (color: Paint, radius: number, x0: number, x1: number, y: number): Part => ({
  ...bar(color, 2 * radius, x0, y - radius, x1, y + radius),
  axis: [
    [x0, y],
    [x1, y],
  ],
});
const can = (color: Paint, radius: number, y0: number, y1: number, x = 0): Part => ({
  ...bar(color, 2 * radius, x - radius, y0, x + radius, y1),
  axis: [
    [x, y0],
    [x, y1],
  ],
});
const loose = (part: Part): Part => ({ ...part, loose: true });
const ribs = (count: number, part: (i: number) => Part): Part[] => Array.from({ length: count }, (_, i) => part(i));
const grip = (color: Paint): Part => slab(color, 3, -1.5, 3, 3, 3, 0.8, -7, -4, -6.4);
const guard = [bar(black, 1, 2, -1, 8, -0.4), bar(black, 1, 7.4, -1, 8, 3), bar(steel, 0.6, 4, 0.6, 4.7, 3)];
const fuse = [
  can(steel, 1.1, 6, 9),
  slab(bright, 1.2, 0, 9.4, -3.6, 8, -4.2, -2, -3.2, -2, -1, 7),
  rod(bright, 1.3, 1.4, 1.8, 7.6),
];

function pistol(frame: Paint, slide: Paint): Part[] {
  return [
    grip(frame),
    ...guard,
    bar(frame, 2.8, -3.4, 2.4, 14, 4.4),
    bar(slide, 2.8, -3, 4.2, 15.5, 7.2),
    ...ribs(5, (i) => bar(black, 2.9, -2 + i * 0.8, 4.7, -1.7 + i * 0.8, 6.6)),
    bar(black, 1.8, 5, 6.2, 8.4, 7.3),
    bar(black, 2, -2.6, 7.1, -1.6, 7.9),
    bar(dot, 0.5, 14, 7.1, 14.8, 7.9),
    loose(slab(black, 2.4, -1, 1, 2, 1, 0.8, -7.8, -3.9, -7.4)),
  ];
}

/** The bomb is no item of the rules, but is drawn like one. */
export const bomb = 0;

const designs: Record<number, Part[]> = {
  [Item.knife]: [
    rod(black, 1.5, -6, 5, 0),
    ...ribs(4, (i) => rod(olive, 1.65, -4.6 + i * 2.4, -3.4 + i * 2.4, 0)),
    bar(steel, 1.6, 5, -3, 6, 3),
    slab(bright, 0.7, 6, -1.9, 19, -1.9, 23, -0.8, 26, 1.4, 19, 1, 17, 1.9, 6, 1.9),
    bar(steel, 0.8, 7, 0.3, 17, 1),
  ],
  [Item.glock]: [...pistol(paint(0x5b5340, 0.3), steel), rod(black, 0.7, 15, 16.2, 5.8)],
  [Item.usp]: [...pistol(black, paint(0x70767e, 1)), rod(black, 1.6, 15.5, 29, 5.7), rod(steel, 1.7, 16, 17.4, 5.7)],
  [Item.ak47]: [
    grip(wood),
    ...guard,
    slab(wood, 3.6, -6, 7, -6, 3, -27, -4, -28, 5.4),
    bar(steel, 4, -6, 2.6, 20, 7.4),
    rod(steel, 1.9, -5, 16, 7.4),
    bar(black, 4.2, 6, 6, 15, 7),
    ...ribs(3, (i) => bar(bright, 4.15, -2 + i * 9, 3.8, -1.5 + i * 9, 4.3)),
    slab(black, 2.6, 16, 7, 22, 7, 22, 9.8, 16, 10.6),
    slab(wood, 4.6, 20, 2.4, 36, 3.6, 36, 7, 20, 7),
    rod(wood, 1.8, 22.5, 35, 8.2),
    bar(black, 4.2, 35.6, 3.6, 37, 9.6),
    rod(steel, 1, 36, 45, 8.3),
    slab(steel, 1.8, 43, 5, 47, 5, 45, 9.3, 43, 9.3),
    rod(steel, 0.95, 36, 58, 5.6),
    slab(black, 1.2, 52, 5, 55, 5, 54.4, 11, 53.2, 11),
    loose(slab(black, 2.8, 9, 3, 16, 3, 17.4, -4, 10.4, -6)),
    loose(slab(black, 2.8, 10.2, -5.2, 17.2, -3.2, 22.4, -11.6, 16.6, -16, 13, -11.4)),
  ],
  [Item.m4a1]: [
    grip(black),
    ...guard,
    rod(steel, 1.5, -20, -5, 6.4),
    slab(black, 3.8, -13, 8.4, -13, 4, -24, -3, -26, -3, -26, 8.4),
    bar(steel, 3.8, -5, 2.6, 17, 8.6),
    bar(steel, 3.6, 8.4, -1, 16, 3),
    bar(black, 2, -3, 11, 14, 12.2),
    bar(black, 2.2, -4, 8.4, -0.6, 13.2),
    slab(black, 2, 12, 8.4, 16, 8.4, 14, 12, 12, 12),
    rod(black, 2.6, 17, 36, 6.2),
    ...ribs(7, (i) => rod(steel, 2.85, 17.4 + i * 2.7, 18.4 + i * 2.7, 6.2)),
    slab(black, 1.2, 37, 6, 42, 6, 40.6, 13, 39.6, 13),
    rod(steel, 0.9, 36, 47, 6.2),
    rod(black, 1.7, 45, 60, 6.2),
    loose(slab(paint(0x686d73, 0.7), 2.6, 9, 0, 15.4, 0, 17.6, -12, 11.4, -13.4)),
  ],
  [Item.awp]: [
    grip(olive),
    ...guard,
    slab(olive, 4, -8, 6, -8, -6, -28, -5, -28, 6.6),
    bar(black, 4.4, -30, -5.4, -28, 7),
    bar(olive, 3, -9, -7, 0, -4.4),
    slab(olive, 4.8, -9, 2, 40, 2.6, 42, 6.2, -9, 6.2),
    rod(steel, 1.9, -5, 20, 6.8),
    rod(steel, 1.1, 20, 72, 6.8),
    rod(black, 1.7, 68, 75, 6.8),
    ...ribs(2, (i) => bar(steel, 2.4, 2 + i * 11, 8, 4 + i * 11, 12)),
    rod(black, 1.6, -4, 22, 12),
    rod(black, 2.2, -7, -1, 12),
    rod(paint(0x24507a, 1), 1.7, -7.1, -6, 12),
    rod(black, 2.8, 19, 28, 12),
    can(steel, 1.2, 12, 15.2, 8.5),
    loose(bar(black, 3, 9.5, -3, 18, 3)),
  ],
  [Item.flashbang]: [
    can(paint(0x8d959c, 0.8), 2.4, -5, 6),
    ...ribs(3, (i) => can(paint(0x3f78b8), 2.5, i * 3.6 - 4, i * 3.6 - 3)),
    ...fuse,
  ],
  [Item.smoke]: [can(olive, 3.1, -6, 6), can(paint(0xdedad0), 3.2, 2, 4.2), ...fuse],
  [Item.kevlar]: [slab(black, 1, -8, -10, 8, -10, 9, 2, 6, 5, 6, 10, 3, 10, 2, 6, -2, 6, -3, 10, -6, 10, -6, 5, -9, 2)],
  [Item.kit]: [slab(black, 1, -10, -6, -9, -8, 10, 3, 5, 3), slab(black, 1, -10, 6, -9, 8, 10, -3, 5, -3)],
  [bomb]: [
    ...ribs(3, (i) => bar(paint(0xb59a63), 17, -13 + i * 8.8, 0, -4.6 + i * 8.8, 7)),
    bar(black, 6, -13.6, 0.6, 13.6, 7.4),
    bar(paint(0x30392f, 0.4), 12, -8, 7, 8, 10),
    bar(paint(0x9fdc6a), 8, 2.5, 9.6, 6.5, 10.3),
    ...ribs(3, (i) => bar(bright, 7, -6.4 + i * 2.8, 9.6, -4.8 + i * 2.8, 10.4)),
    rod(paint(0xd03020), 0.6, 7, 14, 8.4),
  ],
};

export interface Weapon {
  /** Bone 1 is the magazine. */
  shape: Shape;
  /** In metres from the grip. */
  muzzle: Point;
}

const models = new Map<number, Weapon>();

export function weapon(item: number): Weapon {
  const known = models.get(item);
  if (known) return known;
  const model: Weapon = { shape: new Shape(), muzzle: [0, 0.06] };
  const metres = ([x, y]: Point): Point => [x / 100, y / 100];
  for (const { outline, color, width, axis, loose: isLoose } of designs[item] ?? []) {
    model.shape.layer = isLoose ? 1 : 0;
    if (axis) model.shape.tube([...metres(axis[0]), 0], [...metres(axis[1]), 0], width / 200, color);
    else model.shape.slab(outline.map(metres), width / 100, color);
    model.muzzle = [Math.max(model.muzzle[0], ...outline.map(([x]) => x / 100)), 0.06];
  }
  models.set(item, model);
  return model;
}

/** The outlines of an item's parts as SVG paths, with Y down. */
export function silhouette(item: number): string[] {
  return (designs[item] ?? []).map(({ outline }) => `M${outline.map(([x, y]) => `${x} ${-y}`).join("L")}Z`);
}

export function icon(item: number): SVGElement {
  const element = (tag: string): SVGElement => document.createElementNS("http://www.w3.org/2000/svg", tag);
  const points = (designs[item] ?? []).flatMap((part) => part.outline);
  const [xs, ys] = [points.map(([x]) => x), points.map(([, y]) => -y)];
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  const svg = element("svg");
  const height = Math.max(Math.max(...ys) - top, 16);
  const middle = (top + Math.max(...ys)) / 2;
  if (points.length) svg.setAttribute("viewBox", `${left} ${middle - height / 2} ${Math.max(...xs) - left} ${height}`);
  for (const outline of silhouette(item)) svg.appendChild(element("path")).setAttribute("d", outline);
  return svg;
}
