import { drawDungeon } from "./art/dungeon";
import { drawPlaza } from "./art/plaza";
import { drawRtype } from "./art/rtype";
import { drawSquiggle } from "./art/squiggle";
import { drawStrike } from "./art/strike";
import { drawWires } from "./art/wires";
import { make } from "./kit/dom";
import { everyFrame, Stage } from "./kit/stage";
import { watchRooms } from "./rooms";

/** Each picture is a function of the time in seconds, and is named by a canvas's data-art. */
const pictures: Record<string, (stage: Stage, time: number) => void> = {
  wires: drawWires,
  plaza: drawPlaza,
  squiggle: drawSquiggle,
  dungeon: drawDungeon,
  rtype: drawRtype,
  strike: drawStrike,
};

function animate(canvas: HTMLCanvasElement): void {
  const draw = pictures[canvas.dataset.art ?? ""];
  const stage = new Stage(canvas);
  const still = matchMedia("(prefers-reduced-motion: reduce)");
  let time = 20;
  let visible = false;
  new IntersectionObserver((entries) => {
    visible = entries.at(-1)?.isIntersecting ?? false;
  }).observe(canvas);
  everyFrame((dt) => {
    if (!still.matches) time += dt;
    if (visible) draw?.(stage, time);
  });
}

const tokens =
  /(?<comment>\/\/.*)|(?<text>"[^"]*"|`[^`]*`)|\b(?<keyword>type|struct|func|function|import|from|const|await|for|of|if)\b|(?<call>\w+(?=[([]))|\w+|\W/g;

function highlight(code: Element): void {
  const parts = [...(code.textContent ?? "").matchAll(tokens)].map(({ 0: text, groups = {} }) => {
    const className = Object.keys(groups).find((name) => groups[name]);
    return className ? make("span", { className }, text) : text;
  });
  code.replaceChildren(...parts);
  code.normalize();
}

document.querySelectorAll("canvas").forEach(animate);
document.querySelectorAll("pre code").forEach(highlight);
watchRooms();
