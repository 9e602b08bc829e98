/** Every texture is painted here, as the page loads. */
import { circle, glow, noise, tau } from "../../kit/paint";

export const layerSize = 512;

type Pen = CanvasRenderingContext2D;

const size = layerSize;

function fill(pen: Pen, color: string | CanvasGradient, x = 0, y = 0, width = size, height = size): void {
  pen.fillStyle = color;
  pen.fillRect(x, y, width, height);
}

/** Noise from 0 to 1 that tiles, with features from `cells` across the picture down to `finest`. */
function field(cells: number, finest: number, keep: number): Float32Array {
  const values = new Float32Array(size * size).fill(0.5);
  for (let count = cells, weight = 0.5; count <= finest; count *= 2, weight *= keep) {
    const grid = Float32Array.from({ length: count * count }, (_, i) => noise(i, count) - 0.5);
    for (let i = 0; i < values.length; i++) {
      const x = ((i % size) * count) / size;
      const y = (Math.floor(i / size) * count) / size;
      const column = Math.floor(x);
      const next = (column + 1) % count;
      const row = Math.floor(y) * count;
      const below = (row + count) % grid.length;
      const u = (x % 1) ** 2 * (3 - 2 * (x % 1));
      const v = (y % 1) ** 2 * (3 - 2 * (y % 1));
      const upper = (grid[row + column] ?? 0) * (1 - u) + (grid[row + next] ?? 0) * u;
      const lower = (grid[below + column] ?? 0) * (1 - u) + (grid[below + next] ?? 0) * u;
      values[i] = (values[i] ?? 0) + weight * (upper * (1 - v) + lower * v);
    }
  }
  return values;
}

/** A raised rectangle, lit from above. */
function plate(pen: Pen, color: string, x: number, y: number, width: number, height: number, edge = 3): void {
  fill(pen, color, x, y, width, height);
  fill(pen, "#ffffff30", x, y, width, edge);
  fill(pen, "#ffffff18", x, y, edge, height);
  fill(pen, "#00000038", x, y + height - edge, width, edge);
  fill(pen, "#00000020", x + width - edge, y, edge, height);
}

function masonry(pen: Pen, rows: number, columns: number, saturation: number, lightness: number, mortar: string): void {
  fill(pen, mortar);
  const [width, height] = [size / columns, size / rows];
  for (let row = 0; row < rows; row++) {
    const joint = (i: number): number => (i + (row % 2) / 2 + 0.35 * noise(row, (i + columns) % columns)) * width;
    for (let i = -1; i < columns; i++) {
      const luck = noise((i + columns) % columns, row + 40);
      const color = `hsl(${35 + 6 * noise(row, luck * 99)} ${saturation}% ${lightness + 9 * luck}%)`;
      plate(pen, color, joint(i) + 1, row * height + 1, joint(i + 1) - joint(i) - 2, height - 2, 2);
    }
  }
}

/** Dirt that rises from the ground, and streaks that run down from the top. */
function weather(pen: Pen, color: string): void {
  const fade = (from: number, to: number, strength: string): CanvasGradient => {
    const gradient = pen.createLinearGradient(0, from, 0, to);
    gradient.addColorStop(0, color + strength);
    gradient.addColorStop(1, `${color}00`);
    return gradient;
  };
  fill(pen, fade(size, size - 110, "55"));
  for (let i = 0; i < 70; i++) fill(pen, fade(20, 60 + 200 * noise(i, 1), "14"), size * noise(i, 2), 0, 3 + 12 * noise(i, 3));
}

function planks(pen: Pen, count: number, hue: number, saturation: number, lightness: number): void {
  for (let i = 0; i < count; i++) {
    plate(pen, `hsl(${hue} ${saturation}% ${lightness + 9 * noise(i, 7)}%)`, (i * size) / count, 0, size / count, size, 4);
  }
  for (let i = 0; i < 260; i++) fill(pen, "#2010001c", size * noise(i, 8), size * noise(i, 9) - 90, 1.5, 220 * noise(i, 10));
}

function stencil(pen: Pen, text: string, color: string, height: number, x = size / 2, y = size / 2): void {
  pen.font = `bold ${height}px Arial, "Liberation Sans", sans-serif`;
  pen.textAlign = "center";
  pen.fillStyle = color;
  pen.fillText(text, x, y + 0.36 * height);
}

function letter(pen: Pen, text: string): void {
  pen.strokeStyle = "#fff";
  pen.lineWidth = 26;
  circle(pen, 256, 256, 225);
  pen.stroke();
  stencil(pen, text, "#fff", 370, 256, text === "A" ? 240 : 256);
  pen.clearRect(249, 0, 14, size);
}

function arch(pen: Pen, inset: number): Path2D {
  const path = new Path2D(`M${inset} ${size}V190A${256 - inset} ${190 - inset} 0 0 1 ${size - inset} 190V${size}Z`);
  pen.fill(path);
  return path;
}

const painters = {
  sandstone(pen: Pen): void {
    masonry(pen, 9, 4, 42, 64, "#9c845f");
    plate(pen, "#e2cfa6", -4, 0, size + 8, 30);
    fill(pen, "#00000030", 0, 30, size, 7);
    weather(pen, "#5c4326");
  },
  plaster(pen: Pen): void {
    masonry(pen, 24, 12, 38, 64, "#b39d7c");
    const coat = new Path2D(`M0 0H${size}V${size}H0Z`);
    for (const [x, y, reach] of [
      [110, 392, 62],
      [390, 40, 52],
    ] as const) {
      for (let i = 0; i < 40; i++) {
        const far = reach * (0.6 + 0.35 * noise(i >> 2, x) + 0.12 * noise(i, x));
        coat[i ? "lineTo" : "moveTo"](x + 1.5 * far * Math.cos((i / 40) * tau), y + 0.8 * far * Math.sin((i / 40) * tau));
      }
    }
    Object.assign(pen, { fillStyle: "#eadfc6", shadowColor: "#0005", shadowBlur: 4, shadowOffsetY: 2 });
    pen.fill(coat, "evenodd");
    pen.shadowColor = "transparent";
    fill(pen, "#b9825acc", 0, 410, size, 102);
    fill(pen, "#47808ccc", 0, 396, size, 9);
    plate(pen, "#d9c7a2", -4, 0, size + 8, 26);
    for (let x = 0; x < size; x += 32) fill(pen, "#00000030", x, 26, 18, 14);
    weather(pen, "#6b5335");
  },
  crate(pen: Pen): void {
    planks(pen, 7, 31, 42, 42);
    pen.save();
    pen.rotate(Math.PI / 4);
    Object.assign(pen, { shadowColor: "#000a", shadowBlur: 14 });
    plate(pen, "#ab8250", 0, -28, 730, 56);
    pen.restore();
    for (const at of [0, size - 58]) plate(pen, "#b48a55", at, 0, 58, size, 5);
    for (const at of [0, size - 58]) plate(pen, "#bb925c", 0, at, size, 58, 5);
    for (const x of [0, size - 70]) for (const y of [0, size - 70]) plate(pen, "#5d5a55", x, y, 70, 70, 5);
    stencil(pen, "64", "#2a1c10b0", 84, 350, 150);
  },
  container(pen: Pen): void {
    fill(pen, "#c9c9c9");
    for (let x = 0; x < size; x += 64) {
      fill(pen, "#8d8d8d", x + 4, 0, 9);
      fill(pen, "#b3b3b3", x + 13, 0, 22);
      fill(pen, "#ececec", x + 35, 0, 8);
    }
    for (const x of [0, size - 22]) plate(pen, "#b0b0b0", x, 0, 22, size);
    for (const y of [0, size - 22]) plate(pen, "#b8b8b8", 0, y, size, 22);
    pen.scale(1, 0.7);
    stencil(pen, "TICKWIRE", "#ffffffe0", 76, 256, 170);
    stencil(pen, "TWU 640064", "#ffffffc0", 30, 256, 236);
    pen.resetTransform();
    weather(pen, "#4a2810");
  },
  paving(pen: Pen): void {
    masonry(pen, 8, 6, 23, 61, "#998a70");
    for (let i = 0; i < 60; i++) glow(pen, 60 + 392 * noise(i, 21), 60 + 392 * noise(i, 22), 60, "#cdb88f70", "#cdb88f00");
    for (let i = 0; i < 500; i++) fill(pen, i % 2 ? "#0002" : "#fff3", size * noise(i, 23), size * noise(i, 24), 2, 2);
  },
  door(pen: Pen): void {
    pen.fillStyle = "#cdb488";
    arch(pen, 4);
    pen.fillStyle = "#33291d";
    arch(pen, 44);
    pen.clip(arch(pen, 56));
    planks(pen, 10, 192, 34, 32);
    for (const y of [200, 420]) plate(pen, "#33302c", 0, y, size, 14);
    fill(pen, "#14181a", 253, 0, 6);
    for (const x of [222, 274]) plate(pen, "#c9a552", x, 300, 16, 26);
  },
  window(pen: Pen): void {
    pen.fillStyle = "#d8c49c";
    arch(pen, 30);
    plate(pen, "#c2ab80", 6, 470, 500, 40, 8);
    pen.clip(arch(pen, 76));
    fill(pen, "#1d2226");
    for (let y = 80; y < 460; y += 30) for (const x of [88, 262]) plate(pen, "#5b7f78", x, y, 162, 21, 4);
    plate(pen, "#c2ab80", 6, 470, 500, 40, 8);
  },
  a: (pen: Pen): void => letter(pen, "A"),
  b: (pen: Pen): void => letter(pen, "B"),
  arrow(pen: Pen): void {
    pen.fillStyle = "#fff";
    pen.fill(new Path2D("M30 212H290V110L490 256L290 402V300H30Z"));
  },
  plain: (pen: Pen): void => fill(pen, "#fff"),
  glow: (pen: Pen): void => glow(pen, 256, 256, 250, "#ffffff", "#ffffff00"),
  puff(pen: Pen): void {
    for (let i = 0; i < 46; i++) {
      const [angle, far] = [tau * noise(i, 31), 150 * Math.sqrt(noise(i, 32))];
      const grey = Math.round(232 - 0.15 * far * Math.sin(angle));
      const color = `rgb(${grey} ${grey} ${grey} /`;
      glow(pen, 256 + far * Math.cos(angle), 256 + far * Math.sin(angle), 100, `${color} 0.55)`, `${color} 0)`);
    }
  },
  flame(pen: Pen): void {
    for (let i = 0; i < 9; i++) {
      pen.setTransform(
        new DOMMatrix()
          .translate(256, 256)
          .rotate(i * 40 + 20 * noise(i, 5))
          .scale(0.6 + 0.4 * noise(i, 6), 0.2),
      );
      glow(pen, 100, 0, 150, "#ffe9a8", "#ff7a1800");
    }
    pen.resetTransform();
    glow(pen, 256, 256, 120, "#ffffff", "#ffc04000");
  },
  hole(pen: Pen): void {
    for (let i = 0; i < 9; i++) glow(pen, 256 + 90 * Math.cos(i), 256 + 90 * Math.sin(i * 1.3), 140, "#2e241a70", "#2e241a00");
    glow(pen, 256, 256, 100, "#000000", "#151008b0");
  },
  /** Red is fine, for cloth and metal, and green is coarse, for clouds. */
  grain: (pen: Pen): void => fill(pen, "#fff"),
};

export const Layer = Object.fromEntries(Object.keys(painters).map((name, i) => [name, i])) as Record<
  keyof typeof painters,
  number
>;

/** Returns each layer's pixels, with their alpha multiplied in. */
export function paintLayers(): Uint8ClampedArray[] {
  const pen = Object.assign(document.createElement("canvas"), { width: size, height: size }).getContext("2d", {
    willReadFrequently: true,
  });
  if (!pen) throw new Error("this browser cannot draw on a canvas");
  const [fine, coarse] = [field(4, 256, 0.85), field(4, 64, 0.55)];
  return Object.values(painters).map((painter, layer) => {
    pen.clearRect(0, 0, size, size);
    pen.save();
    painter(pen);
    pen.restore();
    const { data } = pen.getImageData(0, 0, size, size);
    const [worn, rough, isGrain] = [layer >= Layer.a && layer <= Layer.arrow, layer < Layer.a, layer === Layer.grain];
    for (let i = 0; i < fine.length; i++) {
      const grain = fine[i] ?? 0;
      const wear = worn ? Math.min(0.35 + grain, 1) : 1;
      const alpha = (data[4 * i + 3] ?? 0) * wear;
      const share = (alpha / 255) * (rough ? 0.85 + 0.3 * grain : 1);
      for (let at = 4 * i; at < 4 * i + 3; at++) data[at] = (data[at] ?? 0) * share;
      data[4 * i + 3] = alpha;
      if (isGrain) data.set([255 * grain, 255 * (coarse[i] ?? 0)], 4 * i);
    }
    return data;
  });
}
