/** The names of the Go rules' numbers. */
import type { Entity } from "tickwire";
import type { WasmClient } from "tickwire/wasm";
import type { Game, Manual } from "./game";

export type Client = WasmClient<Game>;
export type Fighter = Entity<Game, "Body">;
export type Block = Manual["Blocks"][number];
export type Spec = Manual["Items"][number];

export const Side = { t: 1, ct: 2 } as const;
export const Phase = { warmUp: 0, freeze: 1, active: 2, roundEnd: 3, matchEnd: 4 } as const;
export const Ending = { elimination: 1, explosion: 2, defusal: 3, timeUp: 4 } as const;
export const Material = { wall: 0, building: 1, crate: 2, container: 3 } as const;
export const Item = { knife: 1, glock: 2, usp: 3, ak47: 4, m4a1: 5, awp: 6, flashbang: 7, smoke: 8, kevlar: 9, kit: 10 } as const;

/** A body's position is this far above its feet, and its eye this far above that. */
export const halfHeight = 1;
export const eyeHeight = 0.706;
/** Gear.Recoil's unit, in radians. */
export const recoilUnit = Math.PI / 180 / 160;

export const isGun = (item: number): boolean => item >= Item.glock && item <= Item.awp;
export const isRifle = (item: number): boolean => item >= Item.ak47 && item <= Item.awp;
export const sideName = (side: number): string => (side === Side.t ? "Terrorists" : "Counter-Terrorists");
export const sideClass = (side: number | undefined): string => (side === Side.t ? "t" : side === Side.ct ? "ct" : "");
export const sideColor = (side: number): string => (side === Side.t ? "#f2b74b" : "#79b4ff");
