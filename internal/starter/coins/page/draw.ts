import type { Client, Vec2 } from "tickwire";
import type { Coin, Game, Runner } from "./game";
import { tell } from "./news";

/** The arena's side, as in the rules, and the side of the canvas, which leaves a margin. */
const size = 16;
const margin = 0.8;
const side = size + 2 * margin;

export const canvas = document.querySelector("canvas") as HTMLCanvasElement;
const pen = canvas.getContext("2d") as CanvasRenderingContext2D;

export function toArena(event: PointerEvent): Vec2 {
  const scale = side / canvas.clientWidth;
  return { X: event.offsetX * scale - margin, Y: event.offsetY * scale - margin };
}

/** An entity's view is smooth from frame to frame; its state changes in ticks. */
export function draw(client: Client<Game>, time: number): void {
  drawArena();
  const coin = client.globals.view.Coin;
  if (coin) drawCoin(coin, time);
  let [players, best] = [0, 0];
  for (const { id, view, owned } of client.all("Runner")) {
    drawRunner(view.Runner, Number.parseInt(id, 10) * 137.5 + 30, owned);
    [players, best] = [players + 1, Math.max(best, view.Runner.Score)];
  }
  if (client.status === "resuming") tell("Reconnecting…");
  if (client.status === "connected") tell(players > 1 ? `${players} players. The best score is ${best}.` : "Race for the coin.");
}

function drawArena(): void {
  const pixels = Math.round(canvas.clientWidth * devicePixelRatio);
  if (canvas.width !== pixels) canvas.width = canvas.height = pixels;
  const scale = pixels / side;
  pen.setTransform(scale, 0, 0, scale, margin * scale, margin * scale);
  pen.clearRect(-margin, -margin, side, side);
  pen.fillStyle = "#1a1f36";
  pen.beginPath();
  pen.roundRect(-margin, -margin, side, side, margin);
  pen.fill();
  for (let X = 0; X <= size; X++) {
    for (let Y = 0; Y <= size; Y++) disc({ X, Y }, 0.04, "#343c63");
  }
}

function drawCoin({ Pos }: Coin, time: number): void {
  const spin = Math.max(0.2, Math.abs(Math.cos(time / 400)));
  disc(Pos, 0.7 + 0.06 * Math.sin(time / 250), "#ffd25722");
  disc(Pos, 0.42, "#ffd257", spin);
  disc(Pos, 0.28, "#e9a92c", spin);
}

function drawRunner({ Pos, Score }: Runner, hue: number, mine: boolean): void {
  disc({ X: Pos.X, Y: Pos.Y + 0.12 }, 0.6, "#0005");
  if (mine) disc(Pos, 0.68, "#fff");
  disc(Pos, 0.58, `oklch(78% 0.14 ${hue})`);
  // Text is drawn large and scaled down, since browsers round small fonts.
  pen.save();
  pen.translate(Pos.X, Pos.Y);
  pen.scale(0.01, 0.01);
  pen.font = "700 58px system-ui";
  pen.textAlign = "center";
  pen.fillStyle = "#0f1220";
  pen.fillText(String(Score), 0, 21, 95);
  pen.restore();
}

function disc(at: Vec2, radius: number, colour: string, width = 1): void {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.ellipse(at.X, at.Y, radius * width, radius, 0, 0, 2 * Math.PI);
  pen.fill();
}
