/** The generator of a step: Go's PCG-DXSM, seeded as the server seeds it. */

import type { Random } from "../step.js";
import { splitId } from "../wire/bits.js";

const u64 = (x: bigint): bigint => BigInt.asUintN(64, x);

function mix(sum: bigint): bigint {
  let x = u64(sum);
  x = u64((x ^ (x >> 30n)) * 0xbf58476d1ce4e5b9n);
  x = u64((x ^ (x >> 27n)) * 0x94d049bb133111ebn);
  return x ^ (x >> 31n);
}

/** Makes the generator that an entity gets in a tick, after `earlier` others. */
export function stepRandom(seed: bigint, tick: number, entity: string, earlier: number): Random {
  const [index, generation] = splitId(entity);
  const ofTick = mix(seed + BigInt(tick));
  const draw = mix(mix(ofTick + (BigInt(index) << 32n) + BigInt(generation)) + (1n << 32n) + BigInt(earlier));
  let state = (draw << 64n) | ofTick;

  const uint64 = (): bigint => {
    state = BigInt.asUintN(128, state * 0x2360ed051fc65da44385df649fccf645n + 0x5851f42d4c957f2d14057b7ef767814fn);
    let high = state >> 64n;
    high = u64((high ^ (high >> 32n)) * 0xda942042e4dd58b5n);
    return u64((high ^ (high >> 48n)) * (u64(state) | 1n));
  };
  return {
    uint64,
    float64: () => Number(BigInt.asUintN(53, uint64())) / 2 ** 53,
    float32: () => Number(BigInt.asUintN(24, uint64() >> 32n)) / 2 ** 24,
    intN(n: number): number {
      if (n < 1) throw new RangeError("intN must have 1 or more");
      const bound = BigInt(n);
      if ((bound & (bound - 1n)) === 0n) return Number(uint64() & (bound - 1n));
      let product = uint64() * bound;
      while (u64(product) < u64(-bound) % bound) product = uint64() * bound;
      return Number(product >> 64n);
    },
  };
}
