import type { Vec2 } from "tickwire";

/** The floor plan, whose characters are those of games/dungeon/floor.go. */
export class Floor {
  readonly width: number;
  readonly height: number;

  constructor(private readonly rows: string[]) {
    this.width = rows[0]?.length ?? 0;
    this.height = rows.length;
  }

  ground(x: number, y: number): string {
    return this.rows[Math.floor(y)]?.[Math.floor(x)] ?? "#";
  }

  isWall(x: number, y: number): boolean {
    const ground = this.ground(x, y);
    return ground === "#" || ground === "T";
  }

  /** Whether a wall shows its side, having a room to its south. */
  isFace(x: number, y: number): boolean {
    return this.isWall(x, y) && !this.isWall(x, y + 1);
  }

  *tiles(): Iterable<{ x: number; y: number; ground: string }> {
    for (let y = 0; y < this.height; y++) {
      for (let x = 0; x < this.width; x++) yield { x, y, ground: this.ground(x, y) };
    }
  }

  /** The centres of the tiles of one ground. */
  find(ground: string): Vec2[] {
    return [...this.tiles()].filter((tile) => tile.ground === ground).map(({ x, y }) => ({ X: x + 0.5, Y: y + 0.5 }));
  }
}

export function distance(a: Vec2, b: Vec2): number {
  return Math.hypot(a.X - b.X, a.Y - b.Y);
}
