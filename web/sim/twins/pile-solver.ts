import { BOUNCES_ABOVE, DEEPEST, Disc, Entry, MEMORY, Pile } from "../../../assembly/slots.ts";
import type { Views } from "../arena.ts";
import { addMul, f, larger, smaller } from "./f32.ts";
import { listOf } from "./pile-grid.ts";

export function weighContacts({ floats, ints }: Views, pass: number, from: number, to: number): void {
  const records = ints[pass + Pile.Source];
  for (let i = from; i < to; i++) {
    const radius = floats[records + i * Disc.Words + Disc.Radius];
    const crowd = floats[records + i * Disc.Words + Disc.Neighbours];
    for (let n = 0, entry = listOf(ints, pass, i); n < crowd; n++, entry += Entry.Words) {
      const other = records + ints[entry + Entry.Record];
      const otherRadius = floats[other + Disc.Radius];
      const most = larger(crowd, floats[other + Disc.Neighbours]);
      const relaxed = most < 2 ? 1 : f(f(3.1) / (most + 3));
      const otherMass = f(otherRadius * otherRadius);
      floats[entry + Entry.Reach] = radius + otherRadius;
      floats[entry + Entry.Weight] = relaxed * f(otherMass / addMul(otherMass, radius, radius));
    }
  }
}

function offWall(velocity: number, gap: number, rate: number, restitution: number): number {
  const arriving = f(smaller(0 - gap, 0) * rate);
  if (!(velocity < arriving)) return velocity;
  return restitution > 0 && velocity < -BOUNCES_ABOVE ? f(restitution * (0 - velocity)) : arriving;
}

function rubbed(sliding: number, grip: number): number {
  return smaller(larger(sliding, 0 - grip), grip);
}

export function solveContacts({ floats, ints }: Views, pass: number, from: number, to: number): void {
  const source = ints[pass + Pile.Source];
  const rate = floats[pass + Pile.Rate];
  const stiffness = floats[pass + Pile.Stiffness];
  const friction = floats[pass + Pile.Friction];
  const restitution = floats[pass + Pile.Restitution];
  const lively = friction + restitution > 0;

  for (let i = from; i < to; i++) {
    const own = source + i * Disc.Words;
    const x = floats[own + Disc.X];
    const y = floats[own + Disc.Y];
    const vx = floats[own + Disc.VX];
    const vy = floats[own + Disc.VY];
    const recentX = floats[own + Disc.RecentVX];
    const recentY = floats[own + Disc.RecentVY];
    const crowd = floats[own + Disc.Neighbours];
    let kickX = 0;
    let kickY = 0;

    for (let n = 0, entry = listOf(ints, pass, i); n < crowd; n++, entry += Entry.Words) {
      const other = source + ints[entry + Entry.Record];
      const dx = f(x - floats[other + Disc.X]);
      const dy = f(y - floats[other + Disc.Y]);
      const dvx = f(vx - floats[other + Disc.VX]);
      const dvy = f(vy - floats[other + Disc.VY]);
      const distance = f(Math.sqrt(f(f(f(1e-12) + f(dx * dx)) + f(dy * dy))));
      const inverse = f(1 / distance);
      const parting = f(f(f(dvx * dx) + f(dvy * dy)) * inverse);
      const closedX = f(floats[other + Disc.RecentVX] - recentX);
      const closedY = f(floats[other + Disc.RecentVY] - recentY);
      const closed = f(f(f(f(closedX * dx) + f(closedY * dy)) * MEMORY) * inverse);

      const overlap = f(floats[entry + Entry.Reach] - distance);
      const push = f(smaller(larger(overlap, 0), f(DEEPEST)) * stiffness);
      const pressed = smaller(larger(f(push + closed), 0), 2 * push);
      const wanted = f(pressed + f(smaller(overlap, 0) * rate));
      let change = larger(f(wanted - parting), 0);

      const weight = f(floats[entry + Entry.Weight] * inverse);
      if (lively) {
        const rebound = f(f(1 + restitution) * (0 - parting));
        if (f(change * restitution) > 0 && parting < -BOUNCES_ABOVE) change = larger(change, rebound);
        const sliding = f(f(f(dvx * dy) - f(dvy * dx)) * inverse);
        const rub = f(weight * rubbed(f(sliding * 0.5), f(friction * change)));
        kickX = f(kickX - f(rub * dy));
        kickY = addMul(kickY, rub, dx);
      }
      const impulse = f(change * weight);
      kickX = f(kickX + f(impulse * dx));
      kickY = f(kickY + f(impulse * dy));
    }

    const radius = floats[own + Disc.Radius];
    const falling = f(f(vy + kickY) + floats[pass + Pile.Fall]);
    const nextVy = offWall(falling, f(y - radius), rate, restitution);
    let nextVx = f(vx + kickX);
    if (lively) nextVx = f(nextVx - rubbed(nextVx, f(friction * f(nextVy - falling))));
    nextVx = offWall(nextVx, f(x - radius), rate, restitution);
    const right = f(floats[pass + Pile.Width] - radius);
    nextVx = 0 - offWall(0 - nextVx, f(right - x), rate, restitution);

    const dt = floats[pass + Pile.Dt];
    const forgetting = floats[pass + Pile.Forgetting];
    const target = ints[pass + Pile.Target] + i * Disc.Words;
    floats[target + Disc.X] = smaller(larger(addMul(x, nextVx, dt), radius), right);
    floats[target + Disc.Y] = larger(addMul(y, nextVy, dt), radius);
    floats[target + Disc.VX] = nextVx;
    floats[target + Disc.VY] = nextVy;
    floats[target + Disc.RecentVX] = addMul(recentX, f(nextVx - recentX), forgetting);
    floats[target + Disc.RecentVY] = addMul(recentY, f(nextVy - recentY), forgetting);
    floats[target + Disc.Radius] = radius;
    floats[target + Disc.Neighbours] = crowd;
  }
}
