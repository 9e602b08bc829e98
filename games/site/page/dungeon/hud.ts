import { find, make, setText } from "../kit";
import { potion } from "./art/items";
import type { Camera } from "./camera";
import { type Lore, lore } from "./lore";
import { attempt, type Rules, type Thing } from "./rules";
import { Slots } from "./slots";

/** The player's health and pack, the prompt, the lesson and the news. */
export class Hud {
  private readonly name = find("#name", HTMLElement);
  private readonly hearts = find("#hearts", HTMLMeterElement);
  private readonly prompt = find("#prompt", HTMLButtonElement);
  private readonly verb = find("#verb", HTMLElement);
  private readonly lesson = find("#lesson", HTMLElement);
  private readonly news = find("#news", HTMLElement);
  private readonly pack = new Slots(({ ID }) => this.drink(ID));
  private taught: Lore | undefined;

  constructor(
    private readonly rules: Rules,
    private readonly camera: Camera,
    use: () => void,
  ) {
    find("#self", HTMLElement).append(this.pack.element);
    this.prompt.onclick = use;
  }

  /** Drinks an item, by default the first potion. */
  drink(ID = this.rules.pack()?.Items.find((item) => item.Kind === potion)?.ID): void {
    if (ID) void attempt(() => this.rules.client.request("Drink", { ID }));
  }

  update(usable: Thing | undefined, topic: Lore | undefined): void {
    const { Hero, Vitals } = this.rules.client.controlled?.state ?? {};
    setText(this.name, Hero?.Name ?? "");
    this.hearts.value = Vitals?.Health ?? 0;
    this.hearts.parentElement?.style.setProperty("--health", `${10 * this.hearts.value}%`);
    this.pack.show(this.rules.pack()?.Items ?? []);
    this.showPrompt(usable);
    this.teach(topic);
    setText(this.news, this.headline());
  }

  private showPrompt(thing: Thing | undefined): void {
    this.prompt.hidden = !thing;
    if (!thing) return;
    const { X, Y } = thing.state.Fixture.Pos;
    const heroIsBelow = (this.rules.client.controlled?.view.Hero?.Pos.Y ?? Y) > Y + 0.3;
    const spot = this.camera.toScreen({ X, Y: heroIsBelow ? Y - (thing.kind === "altar" ? 2.15 : 1.45) : Y + 0.9 });
    this.prompt.style.transform = `translate(${Math.round(spot.X)}px, ${Math.round(spot.Y)}px)`;
    setText(this.verb, lore[thing.kind]?.verb ?? "");
  }

  private teach(topic: Lore | undefined): void {
    if (!topic || topic === this.taught) return;
    this.taught = topic;
    this.lesson.hidden = false;
    this.lesson.replaceChildren(
      make("span", { className: "label" }, topic.name),
      make("h2", {}, topic.rule),
      make("p", {}, topic.text),
    );
  }

  private headline(): string {
    const { globals, clock, controlled } = this.rules.client;
    const quest = globals.state.Quest;
    if (quest?.Finder) {
      const seconds = Math.max(1, Math.ceil((quest.Renews - clock.server) / clock.tickRate));
      return `${quest.Finder} has found the crown!\nA new round begins in ${seconds}`;
    }
    return controlled && !this.rules.alive() ? "You have fallen\nYour altar is calling you back" : "";
  }
}
