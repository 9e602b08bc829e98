import { clamp, find, make, setText } from "../kit";
import { icon } from "./art/weapons";
import type { Kill, Manual } from "./game";
import { add, distance, dot, ease, sub, vec } from "./gl/math";
import type { Lens } from "./gl/renderer";
import { type Moment, progress, seatOf } from "./moment";
import type { Pilot } from "./pilot";
import { type Client, Item, Phase, recoilUnit, sideClass } from "./terms";
import { ammunition, headline, hint, minutes } from "./words";

const feedLines = 6;
const feedMs = 7000;

const parts = new Map<string, HTMLElement>();

function part(id: string): HTMLElement {
  const element = parts.get(id) ?? find(`#${id}`, HTMLElement);
  parts.set(id, element);
  return element;
}

/** Hides what is clear, since even a clear layer over the whole picture slows a weak machine. */
function fade(id: string, opacity: number): void {
  const element = part(id);
  element.toggleAttribute("hidden", opacity < 0.01);
  if (!element.hidden) element.style.opacity = opacity.toFixed(2);
}

/** What is written over the picture. */
export class Hud {
  /** Each fades from 1 to 0. */
  private readonly marks = { hit: 0, hurt: 0, blast: 0 };
  private bearing = 0;
  private recoil = 0;
  private sincePlant = 0;
  private carried = "";

  constructor(
    private readonly client: Client,
    private readonly manual: Manual,
  ) {}

  markHit(fatal: boolean): void {
    this.marks.hit = fatal ? 2 : 1.2;
    part("hit").className = fatal ? "fatal" : "";
  }

  markHurt(bearing: number): void {
    [this.marks.hurt, this.bearing] = [1, bearing];
  }

  markBlast(): void {
    this.marks.blast = 1;
  }

  report({ Killer, Victim, Item: item }: Kill): void {
    const name = (id: string): HTMLElement => {
      const seat = seatOf(this.client, id);
      return make("bdi", { className: sideClass(seat?.Side) }, seat?.Name ?? "Someone");
    };
    const own = this.client.controlled?.state.Body?.Seat;
    const line = make("li", { className: own === Killer || own === Victim ? "own" : "" }, name(Killer), icon(item), name(Victim));
    const feed = part("feed");
    feed.append(line);
    if (feed.children.length > feedLines) feed.firstChild?.remove();
    setTimeout(() => line.remove(), feedMs);
  }

  update(moment: Moment, pilot: Pilot, lens: Lens, dt: number): void {
    part("hud").toggleAttribute("hidden", false);
    this.showMatch(moment, dt);
    this.showSelf(moment);
    this.showSights(moment, pilot, lens, dt);
    this.showMates(moment, lens);
    setText(part("hint"), hint(this.client, this.manual, moment));
  }

  private showMatch(moment: Moment, dt: number): void {
    const { match, phase, secondsLeft } = moment;
    const ticking = match.Planted && phase === Phase.active;
    this.sincePlant = match.Planted ? this.sincePlant + dt : 0;
    setText(part("timer"), match.Ends ? minutes(secondsLeft) : "–");
    setText(part("round"), ticking ? "Bomb planted" : match.Round ? `Round ${match.Round}` : "Warm-up");
    part("clock").classList.toggle("urgent", ticking || (phase === Phase.active && secondsLeft > 0 && secondsLeft < 10));
    setText(part("wins-t"), `${match.Wins[0]}`);
    setText(part("wins-ct"), `${match.Wins[1]}`);
    const [title, detail] = headline(moment, this.sincePlant);
    part("headline").toggleAttribute("hidden", !title);
    part("headline").className = phase >= Phase.roundEnd ? sideClass(match.Winner) : "";
    setText(part("title"), title);
    setText(part("detail"), detail);
  }

  private showSelf(moment: Moment): void {
    const { subjectSeat: seat, subject } = moment;
    const [{ Body: body, Gear: gear }, tick] = [subject.state, this.client.clock.server];
    part("vitals").toggleAttribute("hidden", seat.Health === undefined);
    part("vitals").classList.toggle("urgent", (seat.Health ?? 0) <= 25);
    setText(part("health"), `${seat.Health}`);
    setText(part("armour"), `${seat.Armour}`);
    setText(part("money"), `$${moment.seat.Money}`);
    const [loaded, reserve] = ammunition(moment);
    setText(part("loaded"), loaded);
    setText(part("reserve"), reserve);
    part("arms").toggleAttribute("hidden", body.Dead);
    setText(part("weapon"), body.Reloading ? "Reloading" : (this.manual.Items[body.Holding]?.Name ?? ""));

    const items = gear?.Slots?.map((slot) => slot.Item) ?? [];
    const carried = `${items} ${body.Holding} ${body.HasBomb} ${seat.Kit}`;
    if (carried !== this.carried) {
      this.carried = carried;
      const rows = items.flatMap((item, i) =>
        item ? [make("li", { className: item === body.Holding ? "drawn" : "" }, icon(item), `${i + 1}`)] : [],
      );
      if (body.HasBomb) rows.unshift(make("li", { className: "bomb" }, "Bomb"));
      if (seat.Kit) rows.unshift(make("li", {}, icon(Item.kit), "Kit"));
      part("slots").replaceChildren(...rows);
    }

    part("work").toggleAttribute("hidden", !seat.Work?.Until);
    if (seat.Work?.Until) {
      const left = Math.max(seat.Work.Until - tick, 0) / this.client.clock.tickRate;
      setText(part("task"), `${body.HasBomb ? "Planting" : "Defusing"} · ${left.toFixed(1)}`);
      part("done").style.scale = `${progress(seat.Work, tick)} 1`;
    }
    fade("blind", clamp(1.6 * (1 - progress(seat.Blind, tick))));
  }

  private showSights({ subject }: Moment, pilot: Pilot, lens: Lens, dt: number): void {
    const { marks } = this;
    // Recoil tilts the ray and not the camera, so the cross rises to where the next shot will go.
    this.recoil = ease(this.recoil, (subject.state.Gear?.Recoil ?? 0) * recoilUnit, 40, dt);
    const rise = (Math.min(Math.tan(Math.min(this.recoil, 1)) / lens.spread, 0.95) * innerHeight) / 2;
    part("cross").style.translate = `0 ${-rise.toFixed(1)}px`;
    part("sights").toggleAttribute("hidden", subject.view.Body.Dead);
    part("scope").toggleAttribute("hidden", !pilot.scoped);
    fade("hit", clamp(marks.hit));
    fade("hurt", clamp(2 * marks.hurt));
    fade("blast", 0.8 * marks.blast);
    if (marks.hurt) part("hurt").style.rotate = `${this.bearing - pilot.yaw}rad`;
    marks.hit = Math.max(marks.hit - 4 * dt, 0);
    marks.hurt = Math.max(marks.hurt - dt, 0);
    marks.blast = Math.max(marks.blast - 1.5 * dt, 0);
  }

  /** Names team-mates, through walls too. */
  private showMates({ seat, subject }: Moment, { pose, spread }: Lens): void {
    const tags = part("tags");
    let count = 0;
    for (const mate of this.client.all("Body")) {
      const body = mate.view.Body;
      const head = add(vec(body.Pos), [0, 1.05, 0]);
      const offset = sub(head, pose.at);
      const depth = dot(offset, pose.ahead);
      if (mate === subject || body.Dead || body.Side !== seat.Side || depth < 0.8) continue;
      const tag = (tags.children[count++] ?? tags.appendChild(make("bdi"))) as HTMLElement;
      const pixels = innerHeight / 2 / spread / depth;
      tag.className = sideClass(body.Side);
      tag.style.translate = `${Math.round(dot(offset, pose.right) * pixels)}px ${Math.round(-dot(offset, pose.up) * pixels)}px`;
      setText(tag, distance(head, pose.at) < 14 ? (seatOf(this.client, body.Seat)?.Name ?? "") : "");
    }
    while (tags.children.length > count) tags.lastChild?.remove();
  }
}
