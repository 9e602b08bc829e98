import { find, make, setText, toast } from "../kit";
import { icon } from "./art/weapons";
import type { Manual } from "./game";
import type { Moment } from "./moment";
import type { Pilot } from "./pilot";
import type { Sound } from "./sound";
import { type Client, Phase, type Spec } from "./terms";

/** The buy menu. The Go rules say what may be bought, and why not. */
export class Shop {
  private readonly panel = find("#shop", HTMLElement);
  private readonly purse = find("#purse", HTMLElement);
  private wares: { item: number; button: HTMLButtonElement; refusal: HTMLElement }[] = [];
  private side = 0;

  constructor(
    private readonly client: Client,
    private readonly manual: Manual,
    private readonly pilot: Pilot,
    private readonly sound: Sound,
  ) {}

  toggle(moment: Moment): void {
    if (this.pilot.shopping) this.pilot.engage();
    else if (moment.phase === Phase.freeze && moment.alive) this.pilot.shop();
    else toast("You can buy only in freeze time, at the start of a round.");
  }

  choose(digit: number): void {
    const ware = this.wares[digit - 1];
    if (ware && this.pilot.shopping) this.buy(ware.item);
  }

  update({ phase, seat, secondsLeft }: Moment): void {
    if (this.pilot.shopping && phase !== Phase.freeze) this.pilot.engage();
    if (seat.Side !== this.side) this.stock(seat.Side);
    this.panel.hidden = !this.pilot.shopping;
    if (this.panel.hidden) return;
    setText(this.purse, `$${seat.Money ?? 0} · ${Math.ceil(secondsLeft)} s`);
    for (const { item, button, refusal } of this.wares) {
      const { Refusal } = this.client.call("offer", { Item: item });
      button.disabled = Refusal !== "";
      setText(refusal, Refusal);
    }
  }

  private buy(Item: number): void {
    const { Refusal } = this.client.call("offer", { Item });
    if (Refusal) this.sound.play("empty");
    else this.client.request("Buy", { Item }).then(() => this.sound.play("buy"), toast);
  }

  private stock(side: number): void {
    const sold = (spec: Spec): boolean => spec.Price > 0 && (spec.Side === 0 || spec.Side === side);
    this.side = side;
    this.wares = [...this.manual.Items.entries()]
      .filter(([, spec]) => sold(spec))
      .map(([item, { Name, Price }], i) => {
        const refusal = make("small");
        const parts = [make("kbd", {}, `${i + 1}`), icon(item), make("b", {}, Name), make("span", {}, `$${Price}`), refusal];
        return { item, refusal, button: make("button", { type: "button", onclick: () => this.buy(item) }, ...parts) };
      });
    find("#wares", HTMLElement).replaceChildren(...this.wares.map((ware) => ware.button));
  }
}
