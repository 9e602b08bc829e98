import { consolePane } from "./console";
import { button, h } from "./dom";
import { plotsPane } from "./plots";
import type { Session } from "./session";
import { sightPane } from "./sight";
import { happenedPane } from "./transport";

const tabKey = "tickwire-inspector-tab";
const heightKey = "tickwire-inspector-dock";

/** The tabs under the map. Its top edge can be dragged, and a click on the open tab folds it. */
export function dock(session: Session): HTMLElement {
  const panes: Record<string, HTMLElement> = session.room.replay
    ? { Happened: happenedPane(session) }
    : { Console: consolePane(session), Plots: plotsPane(session), Client: sightPane(session) };
  let open = "";
  const tabs = Object.keys(panes).map((name) => button(name, "", () => choose(name === open ? "" : name)));
  const grip = h("div", "grip");
  const element = h("section", "dock", grip, h("nav", { role: "tablist" }, ...tabs), ...Object.values(panes));

  function choose(name: string): void {
    open = name;
    sessionStorage.setItem(tabKey, name);
    element.classList.toggle("folded", name === "");
    for (const tab of tabs) Object.assign(tab, { role: "tab", ariaSelected: String(tab.textContent === name) });
    for (const [key, pane] of Object.entries(panes)) pane.hidden = key !== name;
    panes[name]?.querySelector("textarea")?.focus();
  }

  grip.onpointerdown = (event) => grip.setPointerCapture(event.pointerId);
  grip.onpointermove = (event) => {
    if (!grip.hasPointerCapture(event.pointerId)) return;
    element.style.height = `${innerHeight - event.clientY}px`;
    localStorage.setItem(heightKey, element.style.height);
  };
  element.style.height = localStorage.getItem(heightKey) ?? "";
  session.on(["client"], () => session.state.client && panes.Client && choose("Client"));
  const last = sessionStorage.getItem(tabKey) ?? "";
  choose(panes[last] ? last : (Object.keys(panes)[0] ?? ""));
  return element;
}
