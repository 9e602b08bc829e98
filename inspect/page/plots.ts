import { costsFigure } from "./costs";
import { fill, h, setText, swatch } from "./dom";
import { brief, colorOf, palette } from "./format";
import { lines, type Series, stacks } from "./graph";
import type { Session } from "./session";
import type { Client, Meter } from "./types";

const ticksShown = 150;
/** Clients are sampled twice a second. */
const samplesShown = 60;
/** The clients with the longest round trips get a colour and a name. */
const maxNamed = 4;

function figure(
  title: string,
  ...children: HTMLElement[]
): { element: HTMLElement; canvas: HTMLCanvasElement; value: HTMLElement } {
  const [canvas, value] = [h("canvas"), h("output", "grow")];
  const header = h("header", "", h("h3", "label", title), value);
  return { element: h("div", "figure", header, h("div", "plot", canvas), ...children), canvas, value };
}

function key(color: string, name: string, value = ""): HTMLElement {
  return h("span", { title: name }, swatch(color), h("span", "grow", name), h("code", "", value));
}

export function plotsPane(session: Session): HTMLElement {
  const { catalog, state } = session;
  const [phases, names] = [h("div", "legend phases"), h("div", "legend")];
  const [time, trips, losses, costs] = [
    figure("Tick", phases),
    figure("Round trip"),
    figure("Loss", names),
    costsFigure(catalog.tickRate),
  ];
  const pane = h("div", "plots", costs.element, time.element, h("div", "figure", trips.element, losses.element));
  let samples = new Map<string, Client[]>();

  function drawTicks(all: number[][]): void {
    const [ticks, limit] = [all.slice(-ticksShown), 1000 / catalog.tickRate];
    const means = catalog.phases.map(
      (_, n) => ticks.reduce((sum, parts) => sum + (parts[n] ?? 0), 0) / Math.max(ticks.length, 1),
    );
    stacks(time.canvas, ticks, ticksShown, colorOf, limit);
    setText(time.value, `${means.reduce((a, b) => a + b, 0).toFixed(2)} of ${brief(limit)} ms`);
    fill(phases, means, () => catalog.phases.map((name, n) => key(colorOf(n), name, means[n]?.toFixed(2))));
  }

  function drawClients(): void {
    const clients = (state.status?.clients ?? []).filter(({ id }) => samples.has(id));
    const worst = clients.toSorted((a, b) => Number(b.id === state.client) - Number(a.id === state.client) || b.rtt - a.rtt);
    const named = clients.filter((client) => worst.indexOf(client) < maxNamed).map(({ id }) => id);
    const color = (id: string): string =>
      id === state.client ? palette.amber : named.includes(id) ? colorOf(named.indexOf(id)) : "#9aa3b540";
    const series = (read: (client: Client) => number): Series[] =>
      worst.toReversed().map(({ id }) => ({ color: color(id), values: samples.get(id)?.map(read) ?? [] }));
    const [trip, loss] = [(client: Client): number => client.rtt, (client: Client): number => client.loss * 100];
    lines(trips.canvas, series(trip), samplesShown, 10);
    lines(losses.canvas, series(loss), samplesShown, 5);
    setText(trips.value, clients.length ? `worst ${Math.max(...clients.map(trip)).toFixed(0)} ms` : "no clients");
    setText(losses.value, clients.length ? `worst ${Math.max(...clients.map(loss)).toFixed(1)}%` : "");
    fill(names, [named, state.client], () => named.map((id) => key(color(id), id)));
  }

  session.on(["status"], () => {
    const connected = state.status?.clients.filter((client) => client.connected) ?? [];
    samples = new Map(connected.map((client) => [client.id, [...(samples.get(client.id) ?? []), client].slice(-samplesShown)]));
  });
  // Asking is what has the server count, so it is only done while the plots are shown.
  session.poll(250, [], async () => {
    if (pane.hidden) return;
    const meter = await session.get<Meter>("meter");
    drawTicks(meter.ticks);
    costs.show(meter);
    drawClients();
  });
  return pane;
}
