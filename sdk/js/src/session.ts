/** All that lasts from one welcome to the end of its connection. */

import type { Room } from "./api.js";
import { Clocks } from "./clock.js";
import type { Inbox } from "./inbox.js";
import { Inputs } from "./input.js";
import type { Listeners } from "./listeners.js";
import { Outbox } from "./outbox.js";
import type { Rules } from "./step.js";
import { check, type Reader, type Writer } from "./wire/bits.js";
import { readValue } from "./wire/decode.js";
import { Ghosts, worldId } from "./wire/ghosts.js";
import type { Link, Verdict } from "./wire/link.js";
import type { Welcome } from "./wire/welcome.js";
import type { Frame } from "./world/drawing.js";
import type { Shown } from "./world/entity.js";
import { Predictor } from "./world/predictor.js";
import { Stepper } from "./world/stepper.js";
import { World } from "./world/world.js";
import { Writes } from "./writes.js";

/** What the game has set up, which outlasts a session. */
export interface Setup {
  /** The game that the server must be running, if that matters. */
  readonly game: string | undefined;
  readonly rules: Rules;
  readonly listeners: Listeners;
  readonly entities: Map<string, Shown>;
  /** The counters that run on through resuming. */
  readonly totals: { bytesIn: number; bytesOut: number; updates: number; corrections: number };
  /** Monotonic time, in milliseconds. */
  now(): number;
  /** That of the newest welcome, since an older one stops working. */
  pass?: string;
  /** As the last answer to joining or rejoining has it. */
  room?: Room;
  prediction: boolean;
  interpolation: boolean;
  inputDelay: number;
}

enum Frames {
  /** For how many frames a view counts as on the screen after the game has read one. A poll counts two. */
  ViewLasts = 16,
}

export class Session {
  declare readonly ghosts: Ghosts;
  declare readonly world: World;
  declare readonly clocks: Clocks;
  declare readonly inputs: Inputs | undefined;
  readonly writes = new Writes();
  declare readonly outbox: Outbox;
  readonly #predictor: Predictor;

  readonly #frame: Frame;
  /** The newest tick as of the last poll. */
  #shownTick: number;
  #arrived = 0;
  readonly #link: Link;
  readonly #inbox: Inbox;
  readonly #setup: Setup;
  declare readonly welcome: Welcome;

  constructor(welcome: Welcome, link: Link, inbox: Inbox, setup: Setup) {
    this.welcome = welcome;
    this.#link = link;
    this.#inbox = inbox;
    this.#setup = setup;
    const { schema, tick, tickRate, interval, smoothing } = welcome;
    const { rules } = setup;
    const ghosts = new Ghosts(welcome, setup.totals, (tick, arrived) => {
      const sent = this.inputs?.find(tick)?.sent;
      if (sent) this.clocks.inputArrived(sent, arrived, this.#arrived);
    });
    const extrapolation = (welcome.extrapolation * tickRate) / 1000;
    this.#frame = {
      number: 0,
      viewedIn: -Infinity,
      now: 0,
      smoothing,
      interpolated: 0,
      predicted: 0,
      extrapolation,
      interpolates: true,
    };
    this.ghosts = ghosts;
    this.#shownTick = tick;
    this.world = new World(schema, ghosts, this.#frame, setup.entities, setup.listeners);
    this.clocks = new Clocks(tickRate, interval, ghosts.ring);
    this.inputs = schema.input && new Inputs(schema.input, tickRate, 4 * ghosts.ring, rules);
    this.outbox = new Outbox(link, welcome, setup.now);
    this.#predictor = new Predictor(this.world, new Stepper(this.world, this.inputs, rules, welcome), tickRate);
  }

  /** Whether the first state has come. */
  get joined(): boolean {
    return this.world.globals !== undefined || this.ghosts.byId.has(worldId);
  }

  /** The time that the player sees, for lag compensation. */
  get viewTime(): number {
    const frame = this.#frame;
    return frame.interpolates && frame.number - frame.viewedIn < Frames.ViewLasts ? frame.interpolated : this.#shownTick;
  }

  /** Whether a payload would have something new. */
  get hasNews(): boolean {
    return this.writes.waiting || !!this.inputs?.fresh;
  }

  readConstant(r: Reader): void {
    const { schema } = this.welcome;
    const layout = schema.constants.numbered(r.count());
    const { names, ids, values } = schema.table(layout.name);
    const name = r.text();
    check(names.length < 65536, "a number is over its limit");
    this.ghosts.spend(256 + layout.root.type.nodes * 16 + r.end / 8);
    values.push(readValue(r, layout));
    ids.set(name, names.push(name) - 1);
  }

  readState(r: Reader, arrived: number): void {
    this.#arrived = arrived;
    this.ghosts.read(r);
    this.clocks.stateArrived(this.ghosts.tick, arrived);
  }

  writePayload(w: Writer, room: number, verdicts: Verdict[], now: number): void {
    // Writes leave room for the largest input, and input for a chunk.
    this.writes.write(w, room - 1200, verdicts);
    if (this.inputs) this.inputs.write(w, Math.min(room - 1, w.position + 4096), verdicts, now);
    else w.bit(0);
  }

  /** Brings the world up to date. Only a poll `byGame` makes input and predicts. */
  poll(now: number, byGame: boolean, ended: boolean): void {
    const { clocks, world } = this;
    const frame = this.#frame;
    const setup = this.#setup;
    const link = this.#link;
    const seen = this.viewTime;
    clocks.delay = setup.inputDelay;
    clocks.advance(now, link.rtt, link.jitter, byGame);
    frame.number++;
    frame.now = now;
    frame.interpolated = clocks.interpolated;
    frame.predicted = clocks.predicted;
    frame.interpolates = setup.interpolation;
    this.#shownTick = this.ghosts.tick;

    world.predicts = setup.prediction && !!(setup.rules.step || setup.rules.stepWorld);
    world.update();
    if (byGame) this.inputs?.make(Math.floor(clocks.input), clocks.tooLate, seen);
    if (!byGame || !world.predicts) this.#predictor.stop();
    else if (this.#predictor.advance(Math.floor(clocks.predicted))) setup.totals.corrections++;
    // A view that a handler has read so far is from before the prediction.
    frame.number++;
    world.emitChanges();
    this.#inbox.deliver(world, this.outbox, setup.listeners, ended);
    world.emitDepartures(this.#inbox.handled);
    this.outbox.expire(now);
  }
}
