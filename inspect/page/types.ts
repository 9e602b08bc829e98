// What the API answers with. The Go files of package inspect say what each part means.

export type Loose = null | boolean | number | string | Loose[] | { [name: string]: Loose };
export type Point = [number, number, number];

/** A value.Description. The page adds the sort "choice", for traits. */
export interface Shape {
  name?: string;
  sort: string;
  goType?: string;
  min?: number;
  max?: number;
  step?: number;
  maxLength?: number;
  unit?: boolean;
  audience?: string;
  once?: boolean;
  fromOwner?: boolean;
  role?: string;
  fields?: Shape[];
  key?: Shape;
  element?: Shape;
  table?: string;
  choices?: string[];
}

export interface Method {
  name: string;
  help: string;
  on: string;
  arguments: Shape[];
}

export interface Catalog {
  game: string;
  tickRate: number;
  phases: string[];
  kinds: string[];
  types: { name: string; global: boolean; shape: Shape }[];
  methods: Method[];
}

export interface Room {
  id: string;
  game: string;
  node: string;
  players: number;
  local: boolean;
  replay: boolean;
}

export interface Rooms {
  rooms: Room[];
  canSave: boolean;
  canRecord: boolean;
}

export interface Client {
  id: string;
  transport: string;
  connected: boolean;
  spectator: boolean;
  rtt: number;
  loss: number;
  budget: number;
  bytesOut: number;
}

export interface Recording {
  name: string;
  size: number;
  running: boolean;
  error?: string;
}

export interface Status {
  tick: number;
  entities: number;
  clients: Client[];
  clientCount: number;
  recording: Recording | null;
}

export interface Row {
  id: string;
  kind: string;
  name?: string;
  owner?: string;
  /** A place in `standings`. */
  standing?: number;
}

export const standings = ["out of scope", "in scope", "unconfirmed", "over budget"];

export interface Listing {
  from: number;
  total: number;
  rows: Row[];
  kinds: Record<string, number>;
  located: number;
}

export interface Dot extends Row {
  at: Point;
}

export interface Chart {
  dots: Dot[];
  bins: number[];
  cell: number;
  low: Point;
  high: Point;
  matches: number;
  inView: number;
  zones: Record<string, true>;
}

export interface Detail {
  components: Record<string, Loose>;
  labels: Record<string, string>;
  kind?: string;
  traits?: Record<string, Loose>;
  zone?: number;
  at?: Point;
  sees?: boolean;
  why?: string;
  hidden?: Record<string, string>;
}

export interface Sight {
  eye?: Point;
  zone: number;
  radius: number;
  scope: number;
  unconfirmed: number;
  overBudget: number;
  removals: number;
  queued: Record<string, number>;
  notes: { tick: number; sort: string; name: string; target: string; sent: boolean; why: string }[];
}

export interface Meter {
  from: number;
  tick: number;
  sampled: boolean;
  ticks: number[][];
  costs: { sort: string; name: string; field: string; bits: number }[];
}

export interface Playback {
  first: number;
  last: number;
  tick: number;
  happened: string[];
  diverged: string;
  divergedAt: number;
  broken: string;
}
