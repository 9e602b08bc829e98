/** A panel for any game's page: how the connection is doing, and controls that make it worse. */
import type { Client, GameTypes, Remove, Stats } from "./api.js";
import { element, keepFocus, slider, toggle } from "./overlay/controls.js";
import { Gauge } from "./overlay/gauge.js";
import { styles } from "./overlay/styles.js";

const sampleMs = 250;
/** Rates are over this many samples. */
const rateSamples = 4;
const transports = { webtransport: "WebTransport", websocket: "WebSocket" };

/**
 * Adds the panel to the top right of the page, and returns a function that removes it. By default it starts folded only on a small
 * screen. Its controls start at their defaults, and change the client only once they are used.
 */
export function overlay<G extends GameTypes>(client: Client<G>, { folded }: { folded?: boolean | undefined } = {}): Remove {
  const title = element("b");
  const headline = element("span");
  const gauges = {
    rtt: new Gauge("Round trip", "#ffb84d", 50),
    loss: new Gauge("Loss", "#ff6b73", 0.05),
    down: new Gauge("Down", "#5fe3c0", 1000),
    up: new Gauge("Up", "#62a8ff", 1000),
    corrections: new Gauge("Corrections", "#b79bff", 2),
  };
  const panel = element(
    "details",
    element("summary", element("i"), title, headline),
    element("dl", ...Object.values(gauges).map((gauge) => gauge.row)),
    controls(client),
  );
  panel.open = !(folded ?? matchMedia("(max-width: 700px), (max-height: 500px)").matches);
  keepFocus(panel);

  const recent: { at: number; stats: Stats }[] = [];
  function sample(): void {
    const now = { at: performance.now(), stats: { ...client.stats } };
    const { stats } = now;
    const first = recent[0] ?? now;
    const last = recent.at(-1) ?? now;
    if (recent.push(now) > rateSamples) recent.shift();
    const rate = (counter: "bytesIn" | "bytesOut"): number =>
      (1000 * (stats[counter] - first.stats[counter])) / (now.at - first.at || 1);
    const rtt = `${Math.round(stats.rtt)} ms`;
    panel.className = client.status;
    title.textContent = client.status === "connected" ? transports[client.transport] : client.status;
    headline.textContent = rtt;
    gauges.rtt.add(stats.rtt, rtt);
    gauges.loss.add(stats.loss, `${(100 * stats.loss).toFixed(1)}%`);
    gauges.down.add(rate("bytesIn"), kilobytes(rate("bytesIn")));
    gauges.up.add(rate("bytesOut"), kilobytes(rate("bytesOut")));
    gauges.corrections.add(stats.corrections - last.stats.corrections, String(stats.corrections));
  }
  sample();
  const timer = setInterval(sample, sampleMs);

  // A constructed sheet needs no exception in a page's Content-Security-Policy.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(styles);
  const host = document.createElement("tickwire-overlay");
  const shadow = host.attachShadow({ mode: "open" });
  shadow.adoptedStyleSheets = [sheet];
  shadow.append(panel);
  document.body.append(host);
  return () => {
    clearInterval(timer);
    host.remove();
  };
}

function controls<G extends GameTypes>(client: Client<G>): HTMLElement {
  const added = { rtt: 0, jitter: 0, loss: 0 };
  const worsen = (change: Partial<typeof added>): void => client.setConditions({ ...Object.assign(added, change) });
  return element(
    "section",
    slider("Added latency", 500, 10, " ms", (rtt) => worsen({ rtt })),
    slider("Added jitter", 100, 5, " ms", (jitter) => worsen({ jitter })),
    slider("Added loss", 30, 1, "%", (percent) => worsen({ loss: percent / 100 })),
    toggle("Prediction", (on) => client.setPrediction(on)),
    toggle("Interpolation", (on) => client.setInterpolation(on)),
  );
}

function kilobytes(bytesPerSecond: number): string {
  return `${(bytesPerSecond / 1000).toFixed(1)} kB/s`;
}
