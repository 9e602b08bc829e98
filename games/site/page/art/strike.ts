import { circle, clamp, glow, noise } from "../kit/paint";
import type { Stage } from "../kit/stage";
import { silhouette } from "../strike/art/weapons";
import { Item } from "../strike/terms";

type Pen = CanvasRenderingContext2D;

/** The picture is this much of the scene, at least. The origin is on the ground, in the middle. */
const view = { width: 480, height: 230 };
const gunHeight = -84;
const terrorist = { way: 1, shirt: "#b84a2c", trousers: "#6d6240", hat: "#d2362c", face: "#d9a078", gun: Item.ak47 as number };
const counter = { way: -1, shirt: "#35588f", trousers: "#283a5c", hat: "#2c4268", face: "#8fd8ff", gun: Item.m4a1 };

function box(pen: Pen, color: string | CanvasGradient, x: number, y: number, width: number, height: number): void {
  pen.fillStyle = color;
  pen.fillRect(x, y, width, height);
}

function stroke(pen: Pen, color: string, width: number, path: string): void {
  Object.assign(pen, { strokeStyle: color, lineWidth: width }).stroke(new Path2D(path));
}

function drawSite(pen: Pen): void {
  const sky = pen.createLinearGradient(0, -230, 0, -100);
  sky.addColorStop(0, "#3f7fd0");
  sky.addColorStop(1, "#c4d8e6");
  box(pen, sky, -900, -900, 1800, 900);
  for (let i = -8; i < 8; i++) {
    const top = -128 - 36 * noise(i, 3);
    pen.fillStyle = "#4c9a9c";
    circle(pen, i * 75 + 30, top, i % 3 === 1 ? 22 : 0);
    pen.fill();
    box(pen, i % 2 ? "#e6d6b6" : "#d6bf98", i * 75, top, 60, -top);
    for (const x of [13, 38]) box(pen, "#4b6663", i * 75 + x, top + 9, 8, 12);
  }
  box(pen, "#9c845f", -900, -118, 1800, 98);
  for (let row = 0; row < 6; row++) {
    for (let i = -16; i < 16; i++)
      box(pen, `hsl(37 46% ${62 + 9 * noise(i, row)}%)`, i * 38 + (row % 2) * 19, row * 16.5 - 118, 37, 15.5);
  }
  box(pen, "#cdbb98", -900, -20, 1800, 900);
  box(pen, "#2a305038", -900, -20, 1800, 9);
  stroke(pen, "#c23a24", 4, "M0 -92a28 28 0 0 0 0 56a28 28 0 0 0 0 -56M-13 -50L0 -82L13 -50M-8 -59H8");
}

function drawFighter(pen: Pen, look: typeof terrorist, time: number): void {
  const firing = (time + look.way * 0.6) % 2.4 < 0.7;
  const flown = (time * 7) % 1;
  const kick = firing ? 3 * (1 - flown) : 0;
  pen.save();
  pen.scale(look.way, 1);
  pen.translate(-165 - kick, 12);
  box(pen, "#2a305038", -30, 0, 125, 7);
  stroke(pen, look.trousers, 15, "M-20 -8L-10 -30L0 -54L16 -32L14 -8");
  stroke(pen, "#231f1c", 10, "M-22 -3h11M12 -3h12");
  stroke(pen, "#2b2724", 27, "M0 -62L4 -82");
  stroke(pen, "#23201f", 20, "M8 -104v-3");
  stroke(pen, look.face, 4, "M11 -104h6");
  pen.fillStyle = look.hat;
  pen.fill(new Path2D("M-4 -108a12 12 0 0 1 24 0z"));
  pen.save();
  pen.translate(22, gunHeight + 4);
  pen.scale(0.8, 0.8);
  pen.fillStyle = "#1b1d21";
  for (const outline of silhouette(look.gun)) pen.fill(new Path2D(outline));
  pen.restore();
  stroke(pen, look.shirt, 10, "M2 -86L10 -68L24 -76");
  box(pen, "#9c7040", 42, -50, 52, 54);
  stroke(pen, "#c0955c", 6, "M45 -47h46v48h-46v-48l46 48");
  if (firing) {
    glow(pen, 76, gunHeight, 24 * clamp(1.2 - flown), "#fff6c8", "#ff8a2000");
    stroke(pen, "#fff3c0", 1.6, `M${80 + 180 * flown} ${gunHeight}h50`);
  }
  pen.restore();
}

/** Two players trade bursts over the bomb. */
export function drawStrike(stage: Stage, time: number): void {
  const pen = stage.begin("#3f7fd0");
  const scale = Math.min(stage.width / view.width, stage.height / view.height);
  pen.translate(stage.width / 2, stage.height / 2 + 75 * scale);
  pen.scale(scale, scale);
  pen.lineJoin = pen.lineCap = "round";
  drawSite(pen);
  box(pen, "#8d7646", -15, 6, 30, 10);
  box(pen, "#30392f", -9, 2, 18, 7);
  glow(pen, 6, 2, 3 + 16 * clamp(1 - 3 * (time % 1)), "#ff3020", "#ff302000");
  for (const look of [terrorist, counter]) drawFighter(pen, look, time);
}
