import { fill, h, option, setText } from "./dom";
import { colorOf, metric } from "./format";
import type { Meter } from "./types";

/** Rates are taken over this many seconds. */
const span = 4;
const maxBars = 60;
const sorts = ["field", "event", "reply", "command"];

/** Bars of the bits a second that go to all clients, the dearest first, and the overhead last. */
export function costsFigure(tickRate: number): { element: HTMLElement; show(meter: Meter): void } {
  const by = h("select", { ariaLabel: "Group by" }, option("field", "by field"), option("component", "by component"));
  const [total, bars] = [h("output", "grow"), h("div", { className: "bars", id: "costs" })];
  let past: Meter[] = [];

  function rates(first: Meter, last: Meter): { name: string; sort: string; rate: number }[] {
    const sums = new Map<string, { name: string; sort: string; rate: number }>();
    for (const [meter, sign] of [[last, 1] as const, [first, -1] as const]) {
      for (const { sort, name, field, bits } of meter.costs) {
        const label = field && by.value === "field" ? `${name}.${field}` : name;
        const sum = sums.get(sort + label) ?? { name: label, sort, rate: 0 };
        sum.rate += (sign * bits * tickRate) / (last.tick - first.tick);
        sums.set(sort + label, sum);
      }
    }
    return [...sums.values()]
      .filter(({ rate }) => rate > 0.5)
      .sort((a, b) => Number(a.sort === "overhead") - Number(b.sort === "overhead") || b.rate - a.rate);
  }

  function bar(name: string, sort: string, rate: number, most: number): HTMLElement {
    const fillBar = h("i");
    Object.assign(fillBar.style, { width: `${100 * Math.min(rate / most, 1)}%`, background: colorOf(sorts.indexOf(sort)) });
    const label = h("span", "grow", sort === "overhead" ? "" : `${name} `, sort !== "field" && h("span", "muted", sort));
    return h("div", { className: "bar", title: name }, fillBar, label, h("code", "", metric(rate, "bit/s")));
  }

  return {
    element: h("div", "figure costs", h("header", "", h("h3", "label", "Sent"), total, by), bars),
    show(meter) {
      past = [...past.filter(({ from, tick }) => from === meter.from && meter.tick - tick <= span * tickRate), meter];
      const first = past[0] ?? meter;
      if (first.tick === meter.tick) return;
      const all = rates(first, meter);
      const sum = all.reduce((sum, { rate }) => sum + rate, 0);
      setText(total, `${meter.sampled ? "about " : ""}${metric(sum, "bit/s")}`);
      const shown = all.slice(0, maxBars).map(({ name, sort, rate }) => bar(name, sort, rate, all[0]?.rate ?? 1));
      fill(bars, all, () => (all.length ? shown : [h("p", "muted", "Nothing is being sent.")]));
    },
  };
}
