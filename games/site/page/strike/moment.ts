import { clamp } from "../kit";
import type { Match, Seat } from "./game";
import { type Client, type Fighter, Phase } from "./terms";

/** What the player's screen is about in one frame. */
export interface Moment {
  match: Match;
  /** The phase as the prediction has it, which leaves freeze time ahead of the server's word. */
  phase: number;
  secondsLeft: number;
  own: Fighter;
  seat: Seat;
  alive: boolean;
  /** Whose eyes the player sees through, and their seat. */
  subject: Fighter;
  subjectSeat: Seat;
}

export function seatOf(client: Client, id: string | undefined): Seat | undefined {
  return client.entities.get(id ?? "")?.state.Seat;
}

/** Returns nothing until the player's own state has come. */
export function momentOf(client: Client): Moment | undefined {
  const [match, own] = [client.globals.state.Match, client.controlled as Fighter | undefined];
  const seat = seatOf(client, own?.state.Body?.Seat);
  if (!match || !own || !seat) return undefined;
  const alive = !own.state.Body.Dead;
  const watched = alive ? undefined : client.entities.get(seat.Watching ?? "");
  const subject = watched?.view.Body ? (watched as Fighter) : own;
  const secondsLeft = Math.max(match.Ends - client.clock.predicted, 0) / client.clock.tickRate;
  const phase = match.Phase === Phase.freeze && secondsLeft === 0 ? Phase.active : match.Phase;
  return { match, phase, secondsLeft, own, seat, alive, subject, subjectSeat: seatOf(client, subject.state.Body.Seat) ?? seat };
}

/** How far a tick is through a span, from 0 to 1. No span is one that is over. */
export function progress(span: Seat["Work"], tick: number): number {
  return span?.Until ? clamp((tick - span.From) / (span.Until - span.From)) : 1;
}
