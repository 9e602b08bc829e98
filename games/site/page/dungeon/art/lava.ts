import { blank, clamp, noise, type Pen } from "./pen";

const samples = 32;
/** How many plates of crust lie across a tile. */
const plates = 1.7;

/** Paints a tile of dark crust, split by glowing seams that run on into its neighbours. */
export function paintLava(pen: Pen, x: number, y: number): void {
  const sheet = blank(samples, samples);
  const image = sheet.createImageData(samples, samples);
  for (let i = 0; i < samples * samples; i++) {
    const cool = coolness((x + (i % samples) / samples) * plates, (y + Math.floor(i / samples) / samples) * plates);
    image.data.set([255 - 170 * cool ** 2, 20 + 200 * (1 - cool) ** 2, 12 + 70 * (1 - cool) ** 6, 255], 4 * i);
  }
  sheet.putImageData(image, 0, 0);
  pen.drawImage(sheet.canvas, 0, 0, 1, 1);
}

/** From 0 on a seam, where two plates' centres are equally near, to at most 1 within a plate. */
function coolness(x: number, y: number): number {
  let [nearest, second, thickness] = [9, 9, 0];
  for (let u = Math.floor(x) - 1; u <= x + 1; u++) {
    for (let v = Math.floor(y) - 1; v <= y + 1; v++) {
      const gap = Math.hypot(u + noise(u, v, 1) - x, v + noise(u, v, 2) - y);
      if (gap < nearest) [nearest, second, thickness] = [gap, nearest, noise(u, v, 3)];
      else second = Math.min(second, gap);
    }
  }
  return clamp(3.5 * (second - nearest)) ** 0.7 * (0.45 + 0.55 * thickness);
}
