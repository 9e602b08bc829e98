/** Things at rest, for the hotbar and the preview. */
import type { Placeable } from "../lore";
import { drawAltar, drawChest, drawCrystal, drawDoor, drawLever, drawPlate } from "./furniture";
import { at, bar, blank, box, outline, type Pen, tau } from "./pen";
import { drawArmPart, drawEdge, drawGallows, drawGroove, drawHub, drawLauncher, drawTrack } from "./traps";

export function drawSample(pen: Pen, kind: Placeable, turn: number, time = 0): void {
  switch (kind) {
    case "blade":
      drawGroove(pen, turn);
      drawEdge(pen, turn % 2 ? 0 : Math.sin(3 * time), turn % 2 ? Math.sin(3 * time) : 0, turn, true);
      drawGallows(pen, turn, true);
      break;
    case "wipeout": {
      const angle = (turn < 2 ? time : -time) - 0.5;
      drawTrack(pen);
      drawArmPart(pen, "rod", 1, angle);
      drawArmPart(pen, "surfboard", 2, angle);
      drawHub(pen, angle, true);
      break;
    }
    case "launcher":
      drawLauncher(pen, (turn * tau) / 4, true);
      break;
    case "door":
      drawDoor(pen, true, 1, 0);
      break;
    case "altar":
      drawAltar(pen);
      drawCrystal(pen, time);
      break;
    case "plate":
      drawPlate(pen, 0);
      break;
    case "lever":
      drawLever(pen, 0);
      break;
    case "chest":
      drawChest(pen, 0);
  }
}

export function drawHammer(pen: Pen): void {
  const hammer = (): void => {
    bar(pen, 0, 0.45, 0, -0.2, "#a8733c", 0.09);
    box(pen, -0.3, -0.42, 0.6, 0.28, "#b9bccb", outline, 0.05);
  };
  at(pen, 0, 0, hammer, 0.7);
}

/** Returns a picture of a square of the art, `span` tiles wide and centred on a point. */
export function icon(draw: (pen: Pen) => void, span = 1, x = 0, y = 0): HTMLCanvasElement {
  const size = 96;
  const pen = blank(size, size);
  pen.scale(size / span, size / span);
  pen.translate(span / 2 - x, span / 2 - y);
  draw(pen);
  return pen.canvas;
}
