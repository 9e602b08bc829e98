/** What the screen says about the state of play. */
import type { Manual } from "./game";
import { distance, vec } from "./gl/math";
import type { Moment } from "./moment";
import { type Client, Ending, halfHeight, Item, isGun, Phase, Side, sideName } from "./terms";

const endings: Record<number, string> = {
  [Ending.elimination]: "By elimination",
  [Ending.explosion]: "The bomb has exploded",
  [Ending.defusal]: "The bomb has been defused",
  [Ending.timeUp]: "Time ran out",
};

export function minutes(seconds: number): string {
  const whole = Math.ceil(seconds);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

export function headline({ match, phase, secondsLeft, seat }: Moment, sincePlant: number): [title: string, detail: string] {
  const [seconds, attacking] = [Math.ceil(secondsLeft), seat.Side === Side.t];
  switch (phase) {
    case Phase.warmUp:
      return ["Warm-up", match.Ends ? `The match starts in ${seconds}` : "Waiting for an opponent"];
    case Phase.freeze:
      return [`Round ${match.Round}`, attacking ? "Plant the bomb at A or B" : "Defend sites A and B"];
    case Phase.roundEnd:
      return [`${sideName(match.Winner)} win`, endings[match.Ending] ?? ""];
    case Phase.matchEnd:
      return [match.Winner ? `${sideName(match.Winner)} win the match` : "The match is drawn", `The next starts in ${seconds}`];
  }
  return match.Planted && sincePlant < 3
    ? ["The bomb has been planted", attacking ? "Guard it" : "Find it and defuse it"]
    : ["", ""];
}

export function hint(client: Client, manual: Manual, moment: Moment): string {
  const { alive, own, subject, subjectSeat, phase, seat } = moment;
  if (!alive) return subject === own ? "" : `Watching ${subjectSeat.Name} · click for the next`;
  const { Pos, HasBomb, Working, Holding, Reloading } = own.state.Body;
  if (phase === Phase.freeze) return HasBomb ? "Press B to buy · you have the bomb" : "Press B to buy";
  if (Working) return "";
  const site = manual.Sites.find(({ Min, Max }) => Min.X <= Pos.X && Pos.X <= Max.X && Min.Z <= Pos.Z && Pos.Z <= Max.Z);
  if (phase === Phase.active && HasBomb && site) return `Hold E to plant the bomb at ${site.Name}`;
  const [bomb] = client.all("Bomb");
  const near = bomb?.state.Bomb.Planted && distance(vec(bomb.state.Bomb.Pos), [Pos.X, Pos.Y - halfHeight, Pos.Z]) <= 2;
  if (phase === Phase.active && near && seat.Side === Side.ct) return "Hold E to defuse";
  const slot = own.state.Gear?.Slots?.[own.state.Gear.Drawn ?? 0];
  if (isGun(Holding) && slot?.Loaded === 0 && !Reloading) return slot.Reserve ? "Press R to reload" : "Out of ammunition";
  return "";
}

export function ammunition({ subject }: Moment): [loaded: string, reserve: string] {
  const gear = subject.state.Gear;
  const slot = gear?.Slots?.[gear.Drawn ?? 0];
  if (!slot || slot.Item === Item.knife) return ["", ""];
  if (isGun(slot.Item)) return [`${slot.Loaded}`, `/ ${slot.Reserve}`];
  return [`${slot.Item === Item.smoke ? gear?.Smokes : gear?.Flashes}`, ""];
}
