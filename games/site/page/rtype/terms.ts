/** The numbers of games/rtype, by their names there. */

export const Kind = {
  PataPata: 0,
  Bink: 1,
  Scant: 2,
  Bug: 3,
  Cancer: 4,
  Blaster: 5,
  Boss: 6,
  Pod: 7,
  Fighter: 8,
  Missile: 9,
  Beam: 10,
  Bullet: 11,
} as const;
export const Team = { Neutral: 5, Ally: 6, Enemy: 7 } as const;
export const Mode = { Classic: 0, Endless: 1, FriendlyFire: 2, PvP: 3 } as const;
export const Phase = { Gathering: 0, Launching: 1, Playing: 2, Over: 3 } as const;
export const Outcome = { Undecided: 0, Won: 1, Lost: 2, RightWon: 3, LeftWon: 4 } as const;

export const field = { width: 960, height: 540, ceiling: 54, floor: 486 } as const;
export const bossHealth = 50;
export const maxCharge = 5;

export const modes = [
  { name: "Classic", about: "Three stages, side by side" },
  { name: "Endless", about: "Faster each lap; the fallen return" },
  { name: "Friendly fire", about: "Classic, but mind your aim" },
  { name: "Versus", about: "Left against right, for two or more" },
] as const;

const boxes: readonly (readonly [number, number])[] = [
  [20, 24],
  [28, 33],
  [58, 54],
  [30, 23],
  [32, 32],
  [16, 15],
  [155, 205],
  [16, 14],
  [33, 14],
  [16, 14],
  [16, 14],
  [7, 7],
];

/** The width and height of a hit box. */
export function boxOf(kind: number, strength: number, original: boolean): readonly [number, number] {
  if (kind === Kind.Beam && !original) return [16 * strength + 1, 12];
  return boxes[kind] ?? [0, 0];
}
