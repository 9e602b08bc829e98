import { ask, type Query, route, withQuery } from "./api";
import { colorOf } from "./format";
import { poll } from "./poll";
import type { Catalog, Detail, Playback, Room, Sight, Status } from "./types";
import { Undo } from "./undo";

/** Stands for an entity where the world's own values are meant. */
export const wholeWorld = "world";

interface State {
  selected: string;
  /** The one whom the viewer sees as, or "". */
  client: string;
  clientQuery: string;
  query: string;
  status?: Status;
  sight?: Sight;
  detail?: Detail & { id: string };
  playback?: Playback;
  /** These count: times that the world was changed from here, and that the map was asked to show the selected entity. */
  changes: number;
  reveals: number;
}

/** One look at one room: what its panes share. */
export class Session {
  readonly state: State = { selected: wholeWorld, client: "", clientQuery: "", query: "", changes: 0, reveals: 0 };
  readonly path: string;
  readonly undo: Undo;
  readonly #listeners: { keys: string[]; hear: () => void }[] = [];

  constructor(
    readonly room: Room,
    readonly catalog: Catalog,
    readonly signal: AbortSignal,
  ) {
    this.path = route`rooms/${room.id}/`;
    this.undo = new Undo(signal);
  }

  set(change: Partial<State>): void {
    Object.assign(this.state, change);
    for (const { keys, hear } of this.#listeners) if (keys.some((key) => key in change)) hear();
  }

  on(keys: (keyof State)[], hear: () => void): void {
    this.#listeners.push({ keys, hear });
  }

  /** Polls, and at once when one of some keys is set. */
  poll(period: number, keys: (keyof State)[], step: () => Promise<unknown>): () => void {
    const soon = poll(this.signal, period, step);
    this.on(keys, soon);
    return soon;
  }

  get<T>(path: string, query: Query = {}): Promise<T> {
    return ask("GET", withQuery(this.path + path, query));
  }

  async change<T>(method: string, path: string, body?: unknown): Promise<T> {
    try {
      return await ask<T>(method, this.path + path, body);
    } finally {
      this.set({ changes: this.state.changes + 1 });
    }
  }

  /** Selects an entity, and has the map show it. */
  reveal(selected: string): void {
    this.set({ selected, reveals: this.state.reveals + 1 });
  }

  colorOf(kind: string): string {
    return colorOf(this.catalog.kinds.indexOf(kind));
  }
}
