import type { Camera, Pair } from "./camera";
import { prepare } from "./dom";
import { brief, colorOf, palette, roundUp } from "./format";
import type { Session } from "./session";
import type { Chart, Dot } from "./types";

type Pen = CanvasRenderingContext2D;
type Project = (at: Pair) => Pair;

/** An entity, and where in the plane it is drawn. */
export interface Mark {
  dot?: Dot;
  at: Pair;
}

export interface Picture {
  chart?: Chart;
  marks: Mark[];
  selected?: Pair;
  hovered?: Mark;
  /** The zone that is shown, or "" for all. */
  zone: string;
}

/** Names are written while there are no more than this in view. */
const maxLabels = 100;

export function paint(session: Session, camera: Camera, picture: Picture): void {
  const [pen, project] = [prepare(camera.canvas), camera.projection()];
  paintGrid(pen, camera, project);
  if (picture.chart) paintBins(pen, project, picture.chart, session.state.client !== "");
  const { sight } = session.state;
  if (sight?.eye && (picture.zone === "" || Number(picture.zone) === sight.zone)) {
    paintView(pen, project(camera.flatten(sight.eye)), sight.radius * camera.scale);
  }
  paintMarks(pen, project, session, picture);
  if (picture.selected) {
    pen.lineWidth = 2;
    ring(pen, project(picture.selected), 10, palette.amber);
  }
}

function ring(pen: Pen, [x, y]: Pair, radius: number, color: string): void {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.strokeStyle = color;
  pen.stroke();
}

function paintGrid(pen: Pen, camera: Camera, project: Project): void {
  const [step, { left, right, bottom, top }, [width, height]] = [roundUp(60 / camera.scale), camera.bounds(), camera.size];
  const lines = (low: number, high: number): number[] =>
    Array.from({ length: Math.ceil((high - low) / step) + 1 }, (_, i) => (Math.floor(low / step) + i) * step);
  const line = (at: number, box: [number, number, number, number], label: Pair): void => {
    pen.fillStyle = at === 0 ? "#ffffff2a" : "#ffffff0c";
    pen.fillRect(...box);
    pen.fillStyle = "#6b7488";
    pen.fillText(brief(at, 7), ...label);
  };
  for (const u of lines(left, right)) {
    const x = Math.round(project([u, 0])[0]);
    line(u, [x, 0, 1, height], [x + 4, height - 5]);
  }
  for (const v of lines(bottom, top)) {
    const y = Math.round(project([0, v])[1]);
    if (y < height - 16) line(v, [0, y, width, 1], [5, y - 4]);
  }
}

function paintBins(pen: Pen, project: Project, { bins, cell }: Chart, asClient: boolean): void {
  let most = 1;
  for (let i = 2; i < bins.length; i += 5) most = Math.max(most, bins[i] ?? 0);
  for (let i = 0; i < bins.length; i += 5) {
    const [column = 0, row = 0, entities = 0, kind = 0, inScope = 0] = bins.slice(i, i + 5);
    const [x, y] = project([column * cell, row * cell]).map(Math.round) as Pair;
    const [toX, toY] = project([(column + 1) * cell, (row + 1) * cell]).map(Math.round) as Pair;
    pen.globalAlpha = asClient && inScope ? 1 : (0.12 + 0.78 * Math.sqrt(entities / most)) * (asClient ? 0.3 : 1);
    pen.fillStyle = colorOf(kind);
    pen.fillRect(x, Math.min(y, toY), toX - x - 1, Math.abs(toY - y) - 1);
  }
  pen.globalAlpha = 1;
}

function paintView(pen: Pen, eye: Pair, radius: number): void {
  pen.setLineDash(radius < 5000 ? [5, 4] : []);
  ring(pen, eye, radius, "#5fe3c0b0");
  pen.fillStyle = "#5fe3c00d";
  pen.fill();
  pen.setLineDash([]);
  pen.fillStyle = palette.mint;
  pen.fillRect(eye[0] - 12, eye[1] - 0.5, 24, 1);
  pen.fillRect(eye[0] - 0.5, eye[1] - 12, 1, 24);
}

function paintMarks(pen: Pen, project: Project, session: Session, { marks, hovered }: Picture): void {
  const radius = marks.length > 1200 ? 2.5 : marks.length > 300 ? 3.5 : 4.5;

  for (const { dot, at } of marks) {
    if (!dot) continue;
    const pixel = project(at);
    pen.globalAlpha = session.state.client && !dot.standing ? 0.22 : 1;
    pen.beginPath();
    pen.arc(...pixel, radius, 0, 2 * Math.PI);
    pen.fillStyle = session.colorOf(dot.kind);
    pen.fill();
    if ((dot.standing ?? 0) > 1) ring(pen, pixel, radius + 2.5, dot.standing === 2 ? palette.paper : palette.red);
  }
  pen.globalAlpha = 1;
  paintLabels(pen, project, marks);
  if (!hovered?.dot) return;
  const [{ name, kind, id, owner }, [x, y]] = [hovered.dot, project(hovered.at)];
  const text = [name, kind, id, owner].filter(Boolean).join(" · ");
  ring(pen, [x, y], 8, palette.paper);
  pen.fillStyle = "#1c2333";
  pen.fillRect(x + 10, y - 28, pen.measureText(text).width + 12, 19);
  pen.fillStyle = palette.paper;
  pen.fillText(text, x + 16, y - 15);
}

/** A label that would cover another is left out. */
function paintLabels(pen: Pen, project: Project, marks: Mark[]): void {
  const named = marks.filter(({ dot }) => dot?.name || dot?.owner);
  const taken: [number, number, number][] = [];
  pen.save();
  Object.assign(pen, { fillStyle: "#c9cfdb", strokeStyle: palette.ink, lineWidth: 4, lineJoin: "round" });
  for (const { dot, at } of named.length <= maxLabels ? named : []) {
    const [text, [x, y]] = [(dot?.name ?? dot?.owner ?? "").slice(0, 24), project(at)];
    const end = x + pen.measureText(text).width + 6;
    if (taken.some(([left, right, line]) => x < right && left < end && Math.abs(line - y) < 11)) continue;
    taken.push([x, end, y]);
    pen.strokeText(text, x + 12, y + 3);
    pen.fillText(text, x + 12, y + 3);
  }
  pen.restore();
}
