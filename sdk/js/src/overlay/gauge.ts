import { element } from "./controls.js";

const samples = 48;
const height = 20;

/** A figure with its name and a graph of its recent past. */
export class Gauge {
  readonly row: HTMLElement;
  private readonly figure = element("span");
  private readonly line = svg("path");
  private readonly area = svg("path");
  private readonly history: number[] = [];

  /** The graph grows to fit its values, but never shows less than `leastTop`, so that noise stays flat. */
  constructor(
    name: string,
    color: string,
    private readonly leastTop: number,
  ) {
    const graph = svg("svg", { viewBox: `0 0 ${samples - 1} ${height}`, preserveAspectRatio: "none", "aria-hidden": "true" });
    graph.style.color = color;
    graph.append(this.area, this.line);
    this.row = element("div", element("dt", name), element("dd", graph, this.figure));
  }

  add(value: number, text: string): void {
    const { history } = this;
    if (history.push(value) > samples) history.shift();
    const top = 1.15 * Math.max(this.leastTop, ...history);
    const left = samples - history.length;
    const points = history.map((past, i) => `${left + i},${(height * (1 - past / top)).toFixed(1)}`).join(" ");
    this.line.setAttribute("d", `M${points}`);
    this.area.setAttribute("d", `M${points}V${height}H${left}`);
    this.figure.textContent = text;
  }
}

function svg(tag: string, attributes: Record<string, string> = {}): SVGElement {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}
