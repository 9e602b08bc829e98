/** What a game's rules see when the client runs them ahead of the server. */

import type { AnyGame, Client, ComponentName, Entity, GameTypes } from "./api.js";

/** Gives the same numbers as the methods of the same names on the generator of Go's `Tick.Rand`. */
export interface Random {
  uint64(): bigint;
  /** From 0 up to but not including 1. */
  float64(): number;
  float32(): number;
  /** A whole number from 0 up to but not including `n`. */
  intN(n: number): number;
}

/**
 * One step. Within it an entity's `state` is the prediction so far, or the server's newest for what is not predicted.
 * Keep neither this nor what it gives beyond the step.
 */
export interface Tick<G extends GameTypes = AnyGame> extends Pick<Client<G>, "entities" | "all" | "globals" | "constant"> {
  readonly number: number;
  /** The length of a step in seconds, in single precision as on the server. */
  readonly dt: number;
  /** Whether the tick has run before. An effect that must not repeat waits for it to be false. */
  readonly replaying: boolean;

  /** Gives a component for changing. For what is not predicted it is a copy, and changes do not last. */
  edit<N extends ComponentName<G>>(entity: Entity<G>, component: N): G["components"][N] | undefined;
  /** Gives the component of each predicted entity that has it, in the order of their ids. */
  editAll<N extends ComponentName<G>>(component: N): Iterable<[Entity<G>, G["components"][N]]>;
  editGlobal<N extends ComponentName<G>>(component: N): G["components"][N] | undefined;
  /** Says that the entity's changes in this tick are a jump, which its view does not blend across. */
  teleport(entity: Entity<G>): void;
  /** Gives a new generator for what an entity, or none, does in this tick. */
  rand(entity?: Entity<G>): Random;
}

/** The game's rules, as far as the client predicts them. With neither step, nothing is predicted. */
export interface Rules<G extends GameTypes = AnyGame> {
  /** Does what the handler of Go's `OnInput` does. */
  step?(t: Tick<G>, entity: Entity<G>, input: Readonly<G["input"]>): void;
  /** Does what the functions of Go's `Game.OnStep` do. It runs after `step`. */
  stepWorld?(t: Tick<G>): void;
  /** Does what the function of Go's `Input.OnMissing` does: gives the input for a tick that has none, or undefined. */
  onMissing?(last: G["input"], age: number): G["input"] | undefined;
}
