import { find, make } from "../kit";
import type { Seat } from "./game";
import type { Moment } from "./moment";
import { type Client, Phase, Side, sideClass, sideName } from "./terms";

/** The scoreboard, and the marks beside the timer of who is alive. */
export class Board {
  private readonly panel = find("#board", HTMLElement);
  private shown: unknown[] = [];

  constructor(private readonly client: Client) {}

  update({ match, seat: own }: Moment, asked: boolean): void {
    this.panel.hidden = !asked && match.Phase !== Phase.matchEnd;
    const seats = [...this.client.all("Seat")].map(({ state }) => state.Seat);
    // A value's object is replaced when it changes.
    const values = [match, ...seats];
    if (values.length === this.shown.length && values.every((value, i) => value === this.shown[i])) return;
    this.shown = values;
    const tables = [Side.t, Side.ct].map((side) => {
      const team = seats.filter((seat) => seat.Side === side);
      const marks = team.map((seat) => make("i", { className: seat.Alive ? "alive" : "" }));
      find(`#top .${sideClass(side)} span`, HTMLElement).replaceChildren(...marks);
      team.sort((a, b) => b.Kills - a.Kills || a.Deaths - b.Deaths);
      const heads = [`${match.Wins[side - 1]}  ${sideName(side)}`, "Money", "Kills", "Deaths"].map((text) =>
        make("th", {}, text),
      );
      return make(
        "table",
        { className: sideClass(side) },
        make("tr", {}, ...heads),
        ...team.map((seat) => row(seat, seat === own)),
      );
    });
    this.panel.replaceChildren(...tables);
  }
}

function row(seat: Seat, own: boolean): HTMLElement {
  const name = make("td", {}, make("bdi", {}, seat.Name), make("small", {}, seat.Bot ? "bot" : ""));
  const numbers = [seat.Money === undefined ? "" : `$${seat.Money}`, `${seat.Kills}`, `${seat.Deaths}`];
  const className = `${own ? "own" : ""} ${seat.Alive ? "" : "dead"}`;
  return make("tr", { className }, name, ...numbers.map((text) => make("td", {}, text)));
}
