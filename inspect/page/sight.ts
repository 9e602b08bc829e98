import { Refusal } from "./api";
import { button, fill, h } from "./dom";
import { brief, count, metric } from "./format";
import type { Session } from "./session";
import type { Sight } from "./types";

const maxNotes = 150;

/** What the chosen client has, what is on its way, and what became of its events. */
export function sightPane(session: Session): HTMLElement {
  const { state } = session;
  const [facts, feed, empty] = [h("dl", "facts"), h("div", "feed"), h("p", "empty")];
  const failures = h("input", { type: "checkbox", role: "switch" });
  const header = h(
    "header",
    "",
    h("h3", "label grow", "Events and refusals"),
    h("label", "muted", failures, " Only what failed"),
  );
  const body = h("div", "sight-body", facts, h("div", "figure", header, feed));

  function drawFacts(sight: Sight): void {
    const queued = Object.entries(sight.queued).filter(([, bytes]) => bytes > 0);
    const budget = state.status?.clients.find(({ id }) => id === state.client)?.budget;
    const all: [string, string, boolean?][] = [
      ["In scope", `${count(sight.scope)} entities`],
      ["View", sight.eye ? `${sight.radius ? `radius ${brief(sight.radius)}` : "no limit"}, zone ${sight.zone}` : "no viewpoint"],
      ["Over budget", count(sight.overBudget), sight.overBudget > 0],
      ["Unconfirmed", count(sight.unconfirmed), sight.unconfirmed > 0],
      ["Removals pending", count(sight.removals), sight.removals > 0],
      ["Queued", queued.map(([lane, bytes]) => `${metric(bytes, "B")} ${lane}`).join(", ") || "nothing", queued.length > 0],
      ["Budget", budget ? metric(budget * 8, "bit/s") : "none"],
    ];
    fill(facts, all, () => all.flatMap(([name, value, alert]) => [h("dt", "", name), h("dd", alert ? "alert" : "", value)]));
  }

  function drawNote({ tick, sort, name, target, sent, why }: Sight["notes"][number]): HTMLElement {
    return h(
      "div",
      "note",
      h("code", "muted", count(tick)),
      h("span", sent ? "sent" : "failed", sent ? "sent" : sort === "refusal" ? "refused" : "not sent"),
      h("b", "", name),
      target !== "" && button(target, "Go to it", () => session.reveal(target), "link"),
      h("span", "muted", why),
    );
  }

  session.poll(200, ["client"], async () => {
    const { client } = state;
    let [sight, advice]: [Sight | undefined, string] = [undefined, "Click a client on the left, to see what it has and why."];
    try {
      if (client) sight = await session.get<Sight>("sight", { client });
    } catch (error) {
      if (!(error instanceof Refusal) || error.status !== 404) throw error;
      advice = error.message;
    }
    if (client !== state.client) return;
    if (sight || state.sight) session.set({ sight });
    [body.hidden, empty.hidden, empty.textContent] = [!sight, Boolean(sight), advice];
    if (!sight) return;
    drawFacts(sight);
    // The feed holds still under the pointer, so that it can be read and clicked.
    if (feed.matches(":hover") && feed.querySelector(".note")) return;
    const notes = sight.notes.filter(({ sent }) => !(sent && failures.checked)).slice(-maxNotes);
    fill(feed, notes, () =>
      notes.length ? notes.toReversed().map(drawNote) : [h("p", "muted", "None since you began to look.")],
    );
  });
  return h("div", "sight", empty, body);
}
