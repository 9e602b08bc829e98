/** Each stage's scenery: layers as wide as the field, which repeat and slide at their own speeds. */
import { glow, noise, tau } from "../../kit/paint";
import { field } from "../terms";
import { disc, fade, light, line, type Pen, sheet } from "./pen";

const { width, height, ceiling, floor } = field;

interface Theme {
  name: string;
  accent: string;
  sky: [string, string, string];
  /** The colours of the far and near scenery, and of the walls. */
  far: string;
  near: string;
  wall: string;
  landmark: (pen: Pen) => void;
  /** Draws a piece of scenery that stands on the origin. */
  prop: (pen: Pen, size: number, seed: number, accent: string) => void;
}

function planet(pen: Pen): void {
  glow(pen, 690, 230, 200, "#3c8cff50", "#3c8cff00");
  const ring = (from: number): void => {
    for (let i = 0; i < 6; i++) {
      pen.strokeStyle = `rgb(130 180 255 / ${0.06 + 0.16 * noise(i, 4)})`;
      pen.lineWidth = 4;
      pen.beginPath();
      pen.ellipse(690, 230, 170 + i * 11, 26 + i * 3, -0.3, from, from + tau / 2);
      pen.stroke();
    }
  };
  ring(tau / 2);
  const surface = pen.createRadialGradient(630, 165, 10, 665, 205, 150);
  surface.addColorStop(0, "#4a86c8");
  surface.addColorStop(0.55, "#1a3670");
  surface.addColorStop(1, "#070c22");
  disc(pen, 690, 230, 118, surface);
  pen.save();
  pen.clip();
  for (let i = 0; i < 16; i++) line(pen, "#050a2026", 2 + 9 * noise(i, 2), [560, 150 + i * 16], [820, 70 + i * 16]);
  pen.restore();
  ring(0);
}

function sun(pen: Pen): void {
  glow(pen, 600, 330, 380, "#ff6a2b48", "#ff6a2b00");
  disc(pen, 600, 320, 140, fade(pen, 180, 460, "#c8702e", "#7a2020", "#3a101800"));
  for (let i = 0; i < 12; i++) light(pen, 380 + 440 * noise(i, 7), 190 + i * 22, 7, "#5a2418", 0.7, 26);
}

function rift(pen: Pen): void {
  glow(pen, 560, 270, 320, "#1fd6b030", "#1fd6b000");
  for (let i = 0; i < 260; i++) {
    const [turn, out] = [i / 22 + (i % 2) * Math.PI, 26 + i * 0.9];
    light(
      pen,
      560 + 1.3 * out * Math.cos(turn),
      270 + 0.7 * out * Math.sin(turn),
      14 + i / 9,
      i % 3 ? "#14806e" : "#6a3cc8",
      0.2,
    );
  }
  light(pen, 560, 270, 70, "#5fe3c0", 0.6);
  disc(pen, 560, 270, 25, "#02060a");
}

function spire(pen: Pen, size: number, seed: number, accent: string): void {
  const half = 12 + 16 * noise(seed, 1);
  pen.fillRect(-half, -size * 0.6, 2 * half, size);
  pen.fillRect(-half / 2, -size * 0.85, half, size);
  pen.fillRect(-1, -size * 1.15, 2, size);
  pen.fillRect(-half * 1.6, -size * 0.45, half * 3.2, 5);
  pen.fillStyle = `${accent}58`;
  for (let i = 0; i < 9; i++) pen.fillRect((noise(seed, i + 9) * 1.6 - 0.9) * half, -size * 0.55 * noise(i, seed), 3, 1.5);
}

function works(pen: Pen, size: number, seed: number, accent: string): void {
  if (seed % 3 === 0) {
    pen.beginPath();
    for (let i = 0; i < 64; i++) {
      const out = size * (i % 4 < 2 ? 0.62 : 0.54);
      pen.lineTo(out * Math.cos((i * tau) / 64), out * Math.sin((i * tau) / 64) - size * 0.2);
    }
    pen.closePath();
    pen.moveTo(size * 0.3, -size * 0.2);
    pen.arc(0, -size * 0.2, size * 0.3, 0, tau);
    pen.fill("evenodd");
    return;
  }
  pen.fillRect(-34, -size * 0.4, 68, size);
  for (const x of [-22, 6]) {
    const top = -size * (0.7 + 0.4 * noise(seed, x));
    pen.fillRect(x, top, 13, -top);
    pen.fillRect(x - 2, top, 17, 5);
  }
  pen.fillStyle = `${accent}50`;
  for (let x = -26; x < 26; x += 11) pen.fillRect(x, -size * 0.3, 5, 9);
}

function crystals(pen: Pen, size: number, seed: number, accent: string): void {
  const stone = pen.fillStyle;
  for (let i = 0; i < 4; i++) {
    const [length, half] = [size * (0.5 + 0.6 * noise(seed, i)), 7 + 9 * noise(i, seed)];
    pen.save();
    pen.rotate((noise(seed, i + 5) - 0.5) * 1.1);
    for (const left of [-half, 0]) {
      pen.fillStyle = left ? stone : `${accent}14`;
      pen.fill(new Path2D(`M${left} 30V${left ? 20 - length : -length}L0 ${-length} ${half} ${20 - length}V30Z`));
    }
    pen.restore();
  }
}

const orbit: Theme = {
  name: "The ring yards",
  accent: "#4db8ff",
  sky: ["#04061a", "#0c1440", "#1a1448"],
  far: "#111a45",
  near: "#090e28",
  wall: "#27365e",
  landmark: planet,
  prop: spire,
};

const themes: Theme[] = [
  orbit,
  {
    name: "The foundry",
    accent: "#ff9a3d",
    sky: ["#12050c", "#2c0c18", "#4a1a14"],
    far: "#2c0e14",
    near: "#16070c",
    wall: "#52302c",
    landmark: sun,
    prop: works,
  },
  {
    name: "The rift",
    accent: "#4df0c0",
    sky: ["#0a0420", "#04161e", "#0c0828"],
    far: "#0d2436",
    near: "#08121f",
    wall: "#22464c",
    landmark: rift,
    prop: crystals,
  },
];

/** Stages count from 1. */
export function themeOf(stage: number): Theme {
  return themes[stage - 1] ?? orbit;
}

function paintSky(pen: Pen, theme: Theme): void {
  pen.fillStyle = fade(pen, 0, height, ...theme.sky);
  pen.fillRect(0, 0, width, height);
  for (let i = 0; i < 14; i++)
    light(pen, width * noise(i, 11), height * noise(i, 12), 130, i % 2 ? theme.accent : "#7a3cff", 0.07, 2);
  for (let i = 0; i < 220; i++) disc(pen, width * noise(i, 1), height * noise(i, 2), 0.3 + 0.6 * noise(i, 3), "#ffffff70");
  theme.landmark(pen);
}

/** A strip of scenery that stands on its own lower edge. */
function paintProps(pen: Pen, theme: Theme, color: string, count: number, tall: number): void {
  for (let i = 0; i < count; i++) {
    for (const wrap of [-width, 0, width]) {
      pen.save();
      pen.translate(((i + 0.7 * noise(i, count)) * width) / count + wrap, tall);
      pen.fillStyle = color;
      theme.prop(pen, tall * (0.35 + 0.5 * noise(count, i)), i + count, theme.accent);
      pen.restore();
    }
  }
}

function paintWall(pen: Pen, theme: Theme): void {
  pen.fillStyle = fade(pen, 0, ceiling, theme.wall, theme.near, "#04050a");
  pen.fillRect(0, 0, width, ceiling);
  for (let x = 0; x < width; x += 80) {
    line(pen, "#00000080", 2, [x + 20, 0], [x + 20, 8], [x + 8, 16], [x + 8, ceiling]);
    pen.fillStyle = "#00000060";
    for (let i = 0; i < 5 * noise(x, 1); i++) pen.fillRect(x + 52 + i * 5, 6, 2, 7);
    pen.fillStyle = theme.accent;
    pen.fillRect(x + 28, 5, 14, 2);
    light(pen, x + 35, 6, 8, theme.accent, 0.5, 2.5);
  }
  line(pen, `${theme.accent}b0`, 2, [0, 0], [width, 0]);
}

export class Backdrop {
  private readonly sky: HTMLCanvasElement;
  private readonly far: HTMLCanvasElement;
  private readonly near: HTMLCanvasElement;
  private readonly wall: HTMLCanvasElement;

  /** `scale` is the real pixels to one of the field's. */
  constructor(stage: number, scale: number) {
    const theme = themeOf(stage);
    this.sky = sheet(width, height, scale, (pen) => paintSky(pen, theme));
    this.far = sheet(width, 170, scale, (pen) => paintProps(pen, theme, theme.far, 15, 170));
    this.near = sheet(width, 110, scale, (pen) => paintProps(pen, theme, theme.near, 8, 110));
    this.wall = sheet(width, ceiling, scale, (pen) => paintWall(pen, theme));
  }

  /** `travel` is how far the walls have slid, and `rush` draws the stars out into streaks. */
  draw(pen: Pen, travel: number, rush = 0): void {
    pen.drawImage(this.sky, 0, 0, width, height);
    for (let i = 0; i < 46; i++) {
      const depth = 0.15 + noise(i, 21) ** 2 * 1.6;
      pen.fillStyle = `rgb(200 225 255 / ${0.2 + depth * 0.2})`;
      pen.fillRect(
        width - ((noise(i, 22) * width + travel * depth) % (width + 100)),
        noise(i, 23) * height,
        1 + depth * (3 + 60 * rush),
        1,
      );
    }
    strip(pen, this.far, floor - 170, 170, travel * 0.22);
    strip(pen, this.near, floor - 110, 110, travel * 0.5);
    strip(pen, this.wall, floor, ceiling, travel);
    pen.save();
    pen.translate(0, height);
    pen.scale(1, -1);
    strip(pen, this.near, floor - 64, 64, travel * 0.5 + 400);
    strip(pen, this.wall, floor, ceiling, travel);
    pen.restore();
  }
}

function strip(pen: Pen, picture: HTMLCanvasElement, top: number, tall: number, slid: number): void {
  const left = -(slid % width);
  // The halves overlap a little, or a seam would show between pixels.
  for (const x of [left, left + width]) pen.drawImage(picture, x, top, width + 0.5, tall);
}
