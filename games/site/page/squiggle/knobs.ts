import type { Color } from "tickwire";
import type { Waves } from "../art/outline";
import { make } from "../kit";
import type { Ball, Transform } from "./game";
import { axes } from "./space";

export interface Look {
  Ball: Ball;
  Transform: Transform;
}

export interface Changes {
  Ball?: Partial<Ball>;
  Transform?: Partial<Transform>;
}

/** A control of the editor, which shows one thing about a ball and says what using it would change. */
export interface Knob {
  name: string;
  input: HTMLInputElement;
  show(look: Look): void;
  changes(look: Look): Changes;
}

export function makeKnobs(): Knob[] {
  const faceCamera = make("input", { type: "checkbox" });
  return [
    wave("Amp 1", "Amp1", 0, 1, 0.01),
    wave("Freq 1", "Freq1", -4, 4, 0.1),
    wave("Repeats 1", "Repeats1", 0, 32, 1),
    wave("Amp 2", "Amp2", 0, 1, 0.01),
    wave("Freq 2", "Freq2", -4, 4, 0.1),
    wave("Repeats 2", "Repeats2", 0, 32, 1),
    stretch("Width", "X"),
    stretch("Height", "Z"),
    wave("Vertices", "Vertices", 3, 256, 1),
    slider(
      "Lift",
      [0, 6, 0.1],
      (look) => look.Transform.Pos.Z,
      (Z, look) => ({ Transform: { Pos: { ...look.Transform.Pos, Z } } }),
    ),
    slider("Turn", [-180, 180, 5], degreesTurned, (degrees) => {
      const half = (degrees * Math.PI) / 360;
      return { Ball: { FaceCamera: false }, Transform: { Rot: { X: 0, Y: 0, Z: Math.sin(half), W: Math.cos(half) } } };
    }),
    slider(
      "Opacity",
      [40, 200, 1],
      (look) => look.Ball.Fill.A,
      (A, look) => ({ Ball: { Fill: { ...look.Ball.Fill, A } } }),
    ),
    swatch("Fill"),
    swatch("Outline"),
    {
      name: "Face camera",
      input: faceCamera,
      show: (look) => Object.assign(faceCamera, { checked: look.Ball.FaceCamera }),
      changes: () => ({ Ball: { FaceCamera: faceCamera.checked } }),
    },
  ];
}

function slider(
  name: string,
  range: [min: number, max: number, step: number],
  read: (look: Look) => number,
  write: (value: number, look: Look) => Changes,
): Knob {
  const [min, max, step] = range.map(String);
  const input = make("input", { type: "range", min, max, step });
  return {
    name,
    input,
    show: (look) => Object.assign(input, { valueAsNumber: read(look) }),
    changes: (look) => write(input.valueAsNumber, look),
  };
}

function wave(name: string, field: keyof Waves, ...range: [number, number, number]): Knob {
  return slider(
    name,
    range,
    (look) => look.Ball[field],
    (value) => ({ Ball: { [field]: value } }),
  );
}

function stretch(name: string, axis: "X" | "Z"): Knob {
  return slider(
    name,
    [0.5, 4, 0.05],
    (look) => look.Transform.Scale[axis],
    (value, look) => ({ Transform: { Scale: { ...look.Transform.Scale, [axis]: value } } }),
  );
}

function swatch(field: "Fill" | "Outline"): Knob {
  const input = make("input", { type: "color" });
  const hex = ({ R, G, B }: Color): string => `#${((R << 16) | (G << 8) | B).toString(16).padStart(6, "0")}`;
  return {
    name: field,
    input,
    show: (look) => Object.assign(input, { value: hex(look.Ball[field]) }),
    changes(look) {
      const rgb = Number.parseInt(input.value.slice(1), 16);
      return { Ball: { [field]: { R: rgb >> 16, G: (rgb >> 8) & 255, B: rgb & 255, A: look.Ball[field].A } } };
    },
  };
}

function degreesTurned(look: Look): number {
  const { right } = axes(look.Transform.Rot);
  return (180 * Math.atan2(right.Y, right.X)) / Math.PI;
}
