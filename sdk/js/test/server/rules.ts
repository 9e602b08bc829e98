/** The rules of internal/sdkcheck's zoo, rounded to single precision wherever Go rounds. */

const f = Math.fround;

export function step(t, entity, input) {
  const ship = t.edit(entity, "Ship");
  let push = f(16 * t.dt);
  if (input.Boost) {
    push *= 2;
    ship.Fuel -= t.dt;
  }
  for (const axis of ["X", "Y"]) {
    ship.Vel[axis] = f(f(ship.Vel[axis] + f(input.Move[axis] * push)) * 0.96875);
    ship.Pos[axis] = f(ship.Pos[axis] + f(ship.Vel[axis] * t.dt));
  }
  ship.Heading = f(input.Yaw);
  ship.Aim = input.Aim;
  ship.Spin = { ...input.Aim, W: input.Move.X };
  if (ship.Pos.X > 4) {
    ship.Pos.X = 0;
    t.teleport(entity);
  }
  ship.Pos.Y = Math.min(Math.max(ship.Pos.Y, -20), 20);
  if (input.Fire) fire(t, entity, ship);
}

function fire(t, entity, ship) {
  ship.Shots++;
  ship.Ammo = (ship.Ammo - 1) & 255;
  const random = t.rand(entity);
  ship.Luck = random.intN(1_000_000) + Math.floor(t.rand(entity).float32() * 1024) + Math.floor(t.rand().float64() * 1024);
  if (ship.Shots % 6 === 0) {
    Object.assign(ship, { Hits: new Map(), Words: new Map(), Trail: [] });
    return;
  }
  const hit = random.intN(1024) - 512;
  ship.Hits.set(hit, (ship.Hits.get(hit) ?? 0) + 1);
  ship.Words.set(String(random.intN(120)), true);
  ship.Trail = [ship.Shots, ...ship.Trail.slice(0, 2)];
}

export function stepWorld(t) {
  let rank = 0;
  for (const [, ball] of t.editAll("Ball")) {
    ball.Speed = f(f(ball.Speed) - f(20 * t.dt));
    ball.Height = f(f(ball.Height) + f(ball.Speed * t.dt));
    if (ball.Height <= 0) Object.assign(ball, { Height: 0, Speed: 8 });
    ball.Rank = rank++;
  }
}
