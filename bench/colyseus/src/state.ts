import { type SchemaType, schema, t } from "@colyseus/schema";

// Colyseus pays a byte and a call for each field and client, so x and y share one.
// It is signed because V8 would box the upper half of a uint32.
export const Walker = schema({ position: t.int32(), heading: t.uint8(), health: t.uint8() }, "Walker");
export type Walker = SchemaType<typeof Walker>;

export const State = schema({ walkers: t.map(Walker).view() }, "State");
export type State = SchemaType<typeof State>;
