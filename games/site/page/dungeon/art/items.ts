import { box, disc, outline, oval, type Pen, shape, stroke, tau } from "./pen";

/** By an item's Kind. */
export const itemNames = ["", "potion", "ruby", "emerald", "coins", "ring", "goblet"];
export const potion = 1;

export function drawItem(pen: Pen, kind: number): void {
  switch (itemNames[kind]) {
    case "potion":
      shape(pen, "M-9-28H9v15a26 26 0 1 1-18 0z", "#cfe6f2", outline);
      shape(pen, "M-20 4H20A21 21 0 1 1-20 4z", "#f0364f");
      box(pen, -0.11, -0.38, 0.22, 0.13, "#a8733c", outline);
      oval(pen, -0.1, 0.12, 0.035, 0.06, "#ffffffaa");
      break;
    case "ruby":
      shape(pen, "M-18-24h36L34-6 0 32-34-6z", "#e02a55", outline);
      shape(pen, "M-18-22h36L12-6H-12z", "#ff9db1");
      shape(pen, "M-12-6h24L0 29z", "#ff557a");
      break;
    case "emerald":
      shape(pen, "M-14-32h28l12 12v40L14 32h-28l-12-12v-40z", "#14995c", outline);
      shape(pen, "M-13-20h26v40h-26z", "#4fe39a");
      shape(pen, "M-13-20h20l-20 24z", "#c2ffe0");
      break;
    case "coins":
      for (let i = 0; i < 4; i++) oval(pen, -0.1 + 0.02 * (i % 2), 0.18 - 0.11 * i, 0.23, 0.12, "#ffd257", "#8a5a14");
      disc(pen, 0.18, 0.14, 0.17, "#ffe48a", "#8a5a14");
      break;
    case "ring":
      pen.beginPath();
      pen.arc(0, 0.1, 0.21, 0, tau);
      stroke(pen, outline, 0.15);
      stroke(pen, "#ffd257", 0.08);
      shape(pen, "M-9-34H9l8 11L0-7-17-23z", "#7cc4ff", outline);
      break;
    case "goblet":
      shape(pen, "M-24-28h48C24-2 12 6 5 8v16l14 9h-38l14-9V8C-12 6-24-2-24-28z", "#ffd257", outline);
      oval(pen, 0, -0.28, 0.24, 0.07, "#8a5a14", outline);
      disc(pen, 0, -0.08, 0.055, "#62a8ff", "#8a5a14");
  }
}
