import { BOUNCES_ABOVE, DEEPEST, Disc, Entry, Own, Pile, RECORD_WORDS } from "../../../assembly/slots.ts";
import type { Views } from "../arena.ts";
import { addMul, f, larger, smaller } from "./f32.ts";
import { blockOf, listOf } from "./pile-grid.ts";

/** Writes the records that disc i's neighbours will read. x and y lie four words apart in a block. */
function publish({ floats, ints }: Views, pass: number, signals: number, i: number): void {
  const record = signals + i * RECORD_WORDS;
  for (let axis = 0, own = blockOf(ints, pass, i); axis < 2; axis++, own += 4) {
    const velocity = floats[own + Own.VX];
    const moved = floats[own + Own.MovedX];
    floats[record + axis] = addMul(
      addMul(velocity, floats[pass + Pile.Stiffness], moved),
      floats[pass + Pile.Memory],
      floats[own + Own.RecentVX],
    );
    floats[record + 2 + axis] = addMul(velocity, floats[pass + Pile.Rate], moved);
    floats[record + ints[pass + Pile.Padded] * RECORD_WORDS + axis] = velocity;
  }
}

export function weighContacts(views: Views, pass: number, from: number, to: number): void {
  const { floats, ints } = views;
  const discs = ints[pass + Pile.Discs];
  for (let i = from; i < to; i++) {
    const record = discs + i * RECORD_WORDS;
    const own = blockOf(ints, pass, i);
    const radius = floats[record + Disc.Radius];
    const crowd = floats[record + Disc.Neighbours];
    floats[own + Own.X] = floats[record + Disc.X];
    floats[own + Own.Y] = floats[record + Disc.Y];
    floats[own + Own.Radius] = radius;
    floats[own + Own.MovedX] = floats[own + Own.MovedY] = 0;
    publish(views, pass, ints[pass + Pile.Source], i);

    for (let n = 0, entry = listOf(ints, pass, i); n < crowd; n++, entry += Entry.Words) {
      const other = discs + ints[entry + Entry.Record];
      const dx = f(floats[record + Disc.X] - floats[other + Disc.X]);
      const dy = f(floats[record + Disc.Y] - floats[other + Disc.Y]);
      const distance = f(Math.sqrt(f(addMul(f(dx * dx), dy, dy) + f(1e-12))));
      const inverse = f(1 / distance);
      const otherRadius = floats[other + Disc.Radius];
      const most = larger(crowd, floats[other + Disc.Neighbours]);
      const divisor = most > 1 ? f(larger(most, 6) * f(0.48)) : 1;
      const otherMass = f(otherRadius * otherRadius);
      floats[entry + Entry.NormalX] = dx * inverse;
      floats[entry + Entry.NormalY] = dy * inverse;
      floats[entry + Entry.Overlap] = smaller(f(f(radius + otherRadius) - distance), f(DEEPEST));
      floats[entry + Entry.Weight] = otherMass / f(addMul(otherMass, radius, radius) * divisor);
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

/** Applies gravity and the walls to a disc whose contacts have been added to its velocity, and moves it. */
function move(floats: Float32Array, pass: number, own: number, lively: boolean): void {
  const rate = floats[pass + Pile.Rate];
  const restitution = floats[pass + Pile.Restitution];
  const movedX = floats[own + Own.MovedX];
  const movedY = floats[own + Own.MovedY];
  const radius = floats[own + Own.Radius];
  const left = f(radius - floats[own + Own.X]);
  const right = f(f(floats[pass + Pile.Width] - radius) - floats[own + Own.X]);
  const down = f(radius - floats[own + Own.Y]);

  const falling = f(floats[own + Own.VY] + floats[pass + Pile.Fall]);
  const vy = offWall(falling, f(movedY - down), rate, restitution);
  let vx = floats[own + Own.VX];
  if (lively) vx = f(vx - rubbed(vx, f(floats[pass + Pile.Friction] * f(vy - falling))));
  vx = offWall(vx, f(movedX - left), rate, restitution);
  vx = 0 - offWall(0 - vx, f(right - movedX), rate, restitution);

  const dt = floats[pass + Pile.Dt];
  floats[own + Own.VX] = vx;
  floats[own + Own.VY] = vy;
  floats[own + Own.MovedX] = smaller(larger(addMul(movedX, vx, dt), left), right);
  floats[own + Own.MovedY] = larger(addMul(movedY, vy, dt), down);
  floats[own + Own.RecentVX] += f(f(vx - floats[own + Own.RecentVX]) * floats[pass + Pile.Forgetting]);
  floats[own + Own.RecentVY] += f(f(vy - floats[own + Own.RecentVY]) * floats[pass + Pile.Forgetting]);
}

export function solveContacts(views: Views, pass: number, from: number, to: number): void {
  const { floats, ints } = views;
  const signals = ints[pass + Pile.Source];
  const toVelocity = ints[pass + Pile.Padded] * RECORD_WORDS;
  const rate = floats[pass + Pile.Rate];
  const stiffness = floats[pass + Pile.Stiffness];
  const leastShare = floats[pass + Pile.LeastShare];
  const friction = floats[pass + Pile.Friction];
  const restitution = floats[pass + Pile.Restitution];
  const lively = friction + restitution > 0;

  for (let i = from; i < to; i++) {
    const record = signals + i * RECORD_WORDS;
    const own = blockOf(ints, pass, i);
    const crowd = floats[ints[pass + Pile.Discs] + i * RECORD_WORDS + Disc.Neighbours];
    let kickX = 0;
    let kickY = 0;
    for (let n = 0, entry = listOf(ints, pass, i); n < crowd; n++, entry += Entry.Words) {
      const other = signals + ints[entry + Entry.Record];
      const nx = floats[entry + Entry.NormalX];
      const ny = floats[entry + Entry.NormalY];
      const overlap = floats[entry + Entry.Overlap];
      const weight = floats[entry + Entry.Weight];
      const firm = f(
        f(nx * f(floats[other] - floats[record])) + f(ny * f(floats[other + 1] - floats[record + 1])),
      );
      const full = f(
        f(nx * f(floats[other + 2] - floats[record + 2])) + f(ny * f(floats[other + 3] - floats[record + 3])),
      );
      const most = larger(f(full + f(overlap * rate)), 0);
      let change = smaller(larger(f(firm + f(overlap * stiffness)), f(most * leastShare)), most);
      if (!lively) {
        const impulse = f(change * weight);
        kickX = f(kickX + f(impulse * nx));
        kickY = f(kickY + f(impulse * ny));
        continue;
      }
      const dvx = f(floats[other + toVelocity] - floats[own + Own.VX]);
      const dvy = f(floats[other + toVelocity + 1] - floats[own + Own.VY]);
      const closing = addMul(f(nx * dvx), ny, dvy);
      if (f(change * restitution) > 0 && closing > BOUNCES_ABOVE)
        change = larger(change, addMul(closing, closing, restitution));
      const rub = rubbed(f(f(f(dvx * ny) - f(dvy * nx)) * 0.5), f(friction * change));
      kickX = addMul(kickX, weight, addMul(f(change * nx), rub, ny));
      kickY = addMul(kickY, weight, f(f(change * ny) - f(rub * nx)));
    }
    floats[own + Own.VX] += kickX;
    floats[own + Own.VY] += kickY;
    move(floats, pass, own, lively);
    publish(views, pass, ints[pass + Pile.Target], i);
  }
}
