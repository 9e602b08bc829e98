import type { Match } from "./game";
import { add, vec } from "./gl/math";
import type { Hud } from "./hud";
import type { Moment } from "./moment";
import type { Scene } from "./scene";
import type { Sound, SoundName } from "./sound";
import { type Client, Ending, type Fighter, Item, Phase } from "./terms";

const shotSounds: Record<number, SoundName> = {
  [Item.glock]: "glock",
  [Item.usp]: "usp",
  [Item.ak47]: "ak47",
  [Item.m4a1]: "m4a1",
  [Item.awp]: "awp",
};

/** Turns what happens in the game into sounds and effects. */
export class Cues {
  private last: Moment | undefined;
  private holding = 0;
  private sinceBeep = 0;

  constructor(
    private readonly client: Client,
    private readonly scene: Scene,
    private readonly hud: Hud,
    private readonly sound: Sound,
  ) {
    // The shots that were predicted to miss. The server may yet say that they hit.
    const misses = new Set<number>();
    client.onAction("Shot", (shot, shooter, stage, id) => {
      const own = shooter !== undefined && shooter === this.last?.subject;
      const news = stage === "begun" || (misses.delete(id) && stage === "confirmed");
      if (own && news && shot.Hit) {
        hud.markHit(false);
        sound.play("hit");
      }
      if (stage !== "begun" || !shooter?.view.Body) return;
      if (shooter.owned && !shot.Hit) misses.add(id);
      sound.play(shotSounds[shot.Item] ?? "swish", own ? undefined : vec(shooter.view.Body.Pos));
      scene.shoot(shooter as Fighter, shot, own);
    });
    client.on("status", () => misses.clear());
    client.onEvent("Hurt", ({ Bearing }) => {
      hud.markHurt(Bearing);
      sound.play("hurt");
      scene.shake = Math.max(scene.shake, 0.3);
    });
    client.onEvent("Kill", (kill) => {
      hud.report(kill);
      if (kill.Killer !== this.last?.own.state.Body?.Seat) return;
      hud.markHit(true);
      sound.play("kill");
    });
    client.onEvent("Flash", ({ Pos }) => {
      scene.effects.flashbang(vec(Pos));
      sound.play("flashbang", vec(Pos));
    });
    client.on("appear", ({ state }) => state.Cloud && sound.play("smoke", vec(state.Cloud.Pos)));
  }

  update(now: Moment, dt: number): void {
    const { sound, scene, last } = this;
    this.last = now;
    sound.ear = scene.lens.pose;
    if (!last) return;
    const { Holding } = now.own.state.Body;
    if (Holding !== this.holding && now.alive) sound.play("draw");
    this.holding = Holding;
    if ((now.seat.Blind?.Until ?? 0) > (last.seat.Blind?.Until ?? 0)) sound.play("ringing");
    if (now.phase === Phase.active && last.phase === Phase.freeze) sound.play("start");
    if (now.match.Planted && !last.match.Planted) sound.play("planted");
    if (now.match.Phase !== last.match.Phase) this.changePhase(now.match, now.seat.Side);

    const [bomb] = this.client.all("Bomb");
    this.sinceBeep += dt;
    if (bomb?.state.Bomb.Planted && now.phase === Phase.active && this.sinceBeep > 0.12 + now.secondsLeft / 42) {
      [this.sinceBeep, scene.blink] = [0, 1];
      sound.play("beep", vec(bomb.state.Bomb.Pos));
    }
  }

  private changePhase({ Phase: phase, Winner, Ending: ending }: Match, side: number): void {
    const { sound, scene } = this;
    if (phase === Phase.freeze) scene.effects.clear();
    if (phase >= Phase.roundEnd) sound.play(Winner === side ? "won" : "lost");
    const [bomb] = this.client.all("Bomb");
    if (ending !== Ending.explosion || !bomb) return;
    const at = add(vec(bomb.state.Bomb.Pos), [0, 0.6, 0]);
    scene.effects.explosion(at);
    scene.shake = 2;
    sound.play("explosion", at);
    this.hud.markBlast();
  }
}
