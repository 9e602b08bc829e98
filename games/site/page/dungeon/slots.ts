import { make } from "../kit";
import { drawItem, itemNames } from "./art/items";
import { icon } from "./art/samples";
import type { Pack } from "./game";

export type Item = Pack["Items"][number];

/** A grid of buttons that follows a list of items. */
export class Slots {
  readonly element = make("div", { className: "slots" });
  private readonly shown: number[] = [];

  constructor(private readonly pick: (item: Item) => void) {}

  /** Only the slots that differ are replaced, so another player's take does not spoil a click. */
  show(items: readonly Item[]): void {
    for (const [i, { ID, Kind }] of items.entries()) {
      if (this.shown[i] === ID) continue;
      this.shown[i] = ID;
      const name = itemNames[Kind] || "empty";
      const button = make("button", { title: name, ariaLabel: name, disabled: ID === 0, onclick: () => this.pick({ ID, Kind }) });
      if (ID !== 0) button.append(icon((pen) => drawItem(pen, Kind)));
      const old = this.element.children[i];
      if (old) old.replaceWith(button);
      else this.element.append(button);
    }
  }
}
