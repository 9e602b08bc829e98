import { outline } from "../art/outline";
import { circle, css, type Figure, glow, mono, palette } from "../kit";
import type { Camera } from "./camera";
import type { Game } from "./game";
import { above, axes, moved } from "./space";

export type BallFigure = Figure<Game, "Ball" | "Transform">;
export type AvatarFigure = Figure<Game, "Avatar" | "Member">;

/** Draws a ball as it is at `time` seconds on the server's clock, with whatever details the client has been sent. */
export function drawBall(context: CanvasRenderingContext2D, camera: Camera, { view }: BallFigure, time: number): void {
  const { Ball: ball, Transform: place, Claim: claim } = view;
  const { right, up } = ball.FaceCamera ? camera : axes(place.Rot);
  const centre = camera.project(place.Pos);
  context.beginPath();
  for (const [x, y] of outline(ball, time)) {
    const vertex = camera.project(moved(moved(place.Pos, right, x * place.Scale.X), up, y * place.Scale.Z));
    context.lineTo(vertex.x, vertex.y);
  }
  context.closePath();
  context.fillStyle = css(ball.Fill);
  context.fill();
  context.lineJoin = "round";
  context.lineWidth = Math.max(1, 0.05 * centre.scale);
  context.strokeStyle = css(ball.Outline);
  context.stroke();

  if (!claim?.Worth) return;
  const size = centre.scale * Math.min(0.6 * place.Scale.Z, 1);
  write(context, String(claim.Worth), centre.x, centre.y, size, palette.paper);
  if (claim.Painter && size > 22) write(context, shorten(claim.Painter), centre.x, centre.y + 0.75 * size, 10, palette.paper);
}

/** Draws a player as a pawn whose eyes look the way it is heading. */
export function drawAvatar(context: CanvasRenderingContext2D, camera: Camera, { entity, view }: AvatarFigure): void {
  const { Pos, Heading } = view.Avatar;
  const color = view.Member.Team === 1 ? palette.red : palette.blue;
  const foot = camera.project(above(Pos));
  const head = camera.project(above(Pos, 1.55));
  const width = 0.55 * foot.scale;
  const shade = context.createLinearGradient(foot.x - width, 0, foot.x + 2.2 * width, 0);
  shade.addColorStop(0.2, color);
  shade.addColorStop(1, palette.ink);
  context.fillStyle = shade;
  context.beginPath();
  context.ellipse(foot.x, foot.y, width, 0.42 * width, 0, 0, Math.PI);
  context.lineTo(head.x - 0.2 * width, head.y);
  context.lineTo(head.x + 0.2 * width, head.y);
  context.fill();
  glow(context, head.x, head.y, 0.42 * head.scale, "#ffffff", "#d9d2c4");

  context.fillStyle = palette.ink;
  for (const angle of [Heading - 0.45, Heading + 0.45]) {
    const eye = camera.project(moved(above(Pos, 1.66), { X: Math.cos(angle), Y: Math.sin(angle), Z: 0 }, 0.34));
    circle(context, eye.x, eye.y, 0.06 * eye.scale);
    if (eye.depth < head.depth + 0.05) context.fill();
  }
  const name = entity.owned ? "you" : view.Member.Name;
  if (name) write(context, shorten(name), head.x, head.y - 0.42 * head.scale - 11, 11, entity.owned ? palette.amber : color);
}

function write(context: CanvasRenderingContext2D, text: string, x: number, y: number, size: number, color: string): void {
  // Scaling one font is smoother and cheaper than asking for a new size in every frame.
  context.save();
  context.transform(size / 16, 0, 0, size / 16, x, y);
  context.font = `16px ${mono}`;
  context.textAlign = "center";
  context.textBaseline = "middle";
  context.fillStyle = color;
  context.fillText(text, 0, 0);
  context.restore();
}

function shorten(name: string): string {
  return name.length > 12 ? `${name.slice(0, 11)}…` : name;
}
