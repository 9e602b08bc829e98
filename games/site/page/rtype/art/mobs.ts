/** The mobs. Each is drawn around the origin, faces left, and fills its hit box. `aim` is the angle to its prey. */
import { tau } from "../../kit/paint";
import { disc, fade, light, line, mirrored, type Pen, shape } from "./pen";

const edge = "#12060f";

function eye(pen: Pen, x: number, y: number, radius: number, color: string, aim: number): void {
  disc(pen, x, y, radius + 1.2, edge);
  disc(pen, x, y, radius, color);
  disc(pen, x + Math.cos(aim) * radius * 0.4, y + Math.sin(aim) * radius * 0.4, radius * 0.45, "#ffffff");
  light(pen, x, y, radius * 3, color, 0.6);
}

function moth(pen: Pen, time: number): void {
  mirrored(pen, () => {
    pen.scale(1, 0.8 + 0.3 * Math.sin(time * 13));
    shape(pen, "M-6-2C-7-10 2-15 12-14L7-8 11-4Z", fade(pen, -14, -2, "#ffe27a", "#ff6a2b"), edge);
    disc(pen, 2, -8, 1.8, "#5a1420");
  });
  shape(pen, "M-12 0-6-4 5-3 11 0 5 3-6 4Z", fade(pen, -4, 4, "#c9566a", "#4a1226"), edge);
  eye(pen, -5, 0, 2, "#ffe27a", Math.PI);
}

function walker(pen: Pen, time: number, aim: number): void {
  for (const [i, hip] of [-6, 0, 6].entries()) {
    const swing = time * 11 + i * 2.1;
    const foot = [hip * 1.8 + 4 * Math.cos(swing), 16.5 - Math.max(0, 3 * Math.sin(swing))] as const;
    line(pen, i === 1 ? "#6b7a94" : "#b9c6dc", 2.4, [hip, -2], [hip * 2 + 2, 6], foot);
  }
  line(pen, "#dfe6f2", 3.4, [0, -7], [18 * Math.cos(aim), -7 + 18 * Math.sin(aim)]);
  shape(pen, "M-13-5-9-14 0-17 10-14 14-5 8 2H-8Z", fade(pen, -17, 2, "#8ff0e0", "#14707c"), edge);
  eye(pen, -2, -7, 3.6, "#ff4d5e", aim);
}

function gunship(pen: Pen, time: number): void {
  mirrored(pen, () => {
    light(pen, 31, -12, 6 + Math.sin(time * 50), "#ff7a3d", 1, 2);
    shape(pen, "M-8-6 4-20 26-17 28-8Z", "#2b2440", edge);
    shape(pen, "M-30-13-12-24 12-28 28-24 10-19-6-12Z", fade(pen, -28, -12, "#f1e9ff", "#7565a8"), edge);
    shape(pen, "M-10-21 10-25 16-23.5-6-19Z", "#ff4d7a");
    shape(pen, "M-29-6H-10V-2H-24Z", "#a99fcb", edge);
  });
  shape(pen, "M-18 0-9-11H14L25-4V4L14 11H-9Z", fade(pen, -11, 11, "#b7a9e6", "#30265a"), edge);
  for (let x = 7; x < 18; x += 4) line(pen, edge, 1.2, [x, -5], [x, 5]);
  eye(pen, -4, 0, 5, "#ff4d7a", Math.PI);
}

function wasp(pen: Pen, time: number): void {
  mirrored(pen, () => {
    pen.rotate(0.25 * Math.sin(time * 45));
    shape(pen, "M-4-3C-2-14 10-15 13-11 9-6 3-4-4-3Z", "#c8ffe070", "#c8ffe0");
    shape(pen, "M-9-4-17-5-13-1Z", "#eaffd0", edge);
  });
  for (const i of [2, 1, 0]) {
    const y = i * Math.sin(time * 7 - i);
    disc(pen, -6 + i * 8, y, 8 - i * 1.2, edge);
    disc(pen, -6 + i * 8, y, 7 - i * 1.2, fade(pen, -7, 7, "#d4ff6a", "#1d7a3c"));
  }
  eye(pen, -8, 0, 2.8, "#ff3d7a", Math.PI);
}

function mine(pen: Pen, time: number, aim: number): void {
  pen.save();
  pen.rotate(time * 2.4);
  for (let i = 0; i < 6; i++) {
    pen.rotate(tau / 6);
    shape(pen, "M-5-9C-4-15 2-18 8-17 4-15 4-12 5-9Z", "#ffd9c2", edge);
  }
  pen.restore();
  disc(pen, 0, 0, 12, edge);
  disc(pen, 0, 0, 11, fade(pen, -11, 11, "#ff8a5c", "#7a1030"));
  eye(pen, 0, 0, 5, "#ffd23d", aim);
}

function turret(pen: Pen, _time: number, aim: number): void {
  line(pen, "#e8eef8", 3, [0, 0], [13 * Math.cos(aim), 13 * Math.sin(aim)]);
  disc(pen, 0, 0, 7.5, fade(pen, -7, 7, "#ffe9a3", "#b8681c"));
  shape(pen, "M-10 8-7 3H7L10 8Z", "#8793ad", edge);
  eye(pen, 0, -1, 2.2, "#ff3d7a", aim);
}

/** By kind, with the colour of their wreckage. */
export const mobs: readonly { draw: (pen: Pen, time: number, aim: number) => void; color: string }[] = [
  { draw: moth, color: "#ff9a3d" },
  { draw: walker, color: "#5fe3d0" },
  { draw: gunship, color: "#c79bff" },
  { draw: wasp, color: "#b4f05a" },
  { draw: mine, color: "#ff7a5c" },
  { draw: turret, color: "#ffd27a" },
];

/** `wounds` is from 0 to 1. */
export function drawBoss(pen: Pen, time: number, aim: number, color: string, wounds: number): void {
  const breath = Math.sin(time * (2 + 4 * wounds));
  light(pen, 0, 0, 170, color, 0.3);
  mirrored(pen, () => {
    for (let i = 0; i < 4; i++) {
      const cable = Array.from(
        { length: 9 },
        (_, j) => [40 + j * 14, -12 - i * 20 + j * Math.sin(time * 2 + i * 1.7 - j * 0.6)] as const,
      );
      line(pen, edge, 9 - i, ...cable);
      line(pen, "#4a4466", 6 - i, ...cable);
    }
    shape(pen, "M-62 1-68-30-48-72 20-88 66-62 78-24V1Z", fade(pen, -88, 0, "#37314f", "#16121f"));
    for (let i = 0; i < 6; i++) line(pen, `${color}90`, 2, [-44 + i * 20, -46 - 3 * Math.sin(i)], [-38 + i * 19, -62]);
    pen.save();
    pen.translate(0, -2 * breath);
    shape(pen, "M-80-58-58-90-10-103 44-100 76-76 58-66 14-76-34-70Z", fade(pen, -103, -58, "#e9e6f7", "#5b5480"), edge);
    shape(pen, "M-52-86-10-97 40-94 46-89-8-91Z", color);
    for (const x of [-30, 0, 30]) line(pen, edge, 1, [x, -90], [x + 6, -76]);
    pen.restore();
    shape(pen, "M36-44 72-58 79-20 50-8Z", fade(pen, -58, -8, "#a9a3c9", "#3a3458"), edge);
    pen.save();
    pen.rotate(0.05 * breath);
    shape(pen, "M-22-52C-56-62-84-40-84-8L-72-20-66-10-58-24-50-16-38-34Z", fade(pen, -58, -8, "#f4f1ff", "#6c6494"), edge);
    pen.restore();
    eye(pen, -62, -41, 5, "#ff3d7a", Math.PI);
  });
  disc(pen, 0, 0, 42, edge);
  pen.save();
  pen.rotate(time * 0.7);
  for (let i = 0; i < 12; i++) {
    pen.rotate(tau / 12);
    shape(pen, "M-8-40H8L5-29H-5Z", i % 3 ? "#7d76a3" : color, edge);
  }
  pen.restore();
  light(pen, 0, 0, 62 + 8 * breath, color);
  disc(pen, 0, 0, 24, fade(pen, -24, 24, "#ffffff", color, color));
  pen.save();
  pen.translate(8 * Math.cos(aim), 8 * Math.sin(aim));
  shape(pen, "M0-16C7-6 7 6 0 16-7 6-7-6 0-16Z", edge);
  pen.restore();
  for (let i = 0; i < Math.floor(wounds * 8); i++) {
    light(pen, 55 * Math.cos(i * 2.4), 78 * Math.sin(i * 2.4), 16 + 5 * Math.sin(time * 23 + i), "#ff8a2e");
  }
}
