import type { Client, ComponentName, Components, Entity, GameTypes } from "tickwire";

const fadeSeconds = 0.5;

export interface Figure<G extends GameTypes, Has extends ComponentName<G>> {
  readonly entity: Entity<G, Has>;
  /** What to draw: the entity's view, or its last one once it has gone. */
  view: Components<G, Has>;
  /** It rises to 1 after the entity has appeared, and falls to 0 after it has gone. */
  opacity: number;
  gone: boolean;
}

/** Fades the entities that have some components in and out, as they enter and leave the client's scope. */
export class Presence<G extends GameTypes, Has extends ComponentName<G>> {
  private readonly figures = new Map<Entity<G, Has>, Figure<G, Has>>();

  constructor(
    private readonly client: Client<G>,
    private readonly components: Has[],
  ) {
    client.on("disappear", (entity) => {
      const figure = this.figures.get(entity as Entity<G, Has>);
      if (figure) Object.assign(figure, { gone: true, view: structuredClone(entity.view) });
    });
  }

  /** Returns what to draw in this frame. Call it after each poll. */
  advance(dt: number): Figure<G, Has>[] {
    for (const entity of this.client.all(...this.components)) {
      const opacity = Math.min((this.figures.get(entity)?.opacity ?? 0) + dt / fadeSeconds, 1);
      this.figures.set(entity, { entity, view: entity.view, opacity, gone: false });
    }
    for (const figure of this.figures.values()) {
      if (figure.gone) figure.opacity -= dt / fadeSeconds;
      if (figure.opacity < 0) this.figures.delete(figure.entity);
    }
    return [...this.figures.values()];
  }
}
