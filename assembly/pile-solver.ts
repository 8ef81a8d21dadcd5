// Contacts between discs. Each disc sums the impulses on itself from the state before the substep,
// so discs can be done in any order, four at a time and on any thread. Both discs of a pair work
// out the same impulse with opposite signs, which conserves momentum.
import { add, addMul, div, ifLess, larger, mul, root, smaller, splat, sub, width } from "./lanes";
import { argument, column, get, put } from "./pass";
import { ENTRY_BYTES, listOf, RECORD_BYTES } from "./pile-grid";
import { field, first, fourth, gather, scatter, second, third } from "./records";
import { BOUNCES_ABOVE, DEEPEST, Entry, MEMORY, Pile } from "./slots";

/** A record's second four words. */
const LATTER: usize = 16;

/** Works out what holds for a whole list: each pair's touching distance, and this disc's share of its correction. */
export function weighLanes<T>(pass: usize, from: i32, to: i32): void {
  const latter = column(pass, Pile.Source) + LATTER;
  for (let i = from; i < to; i += width<T>()) {
    const radius = inline.always(field<T>(latter + <usize>i * RECORD_BYTES, RECORD_BYTES, 2));
    const crowd = inline.always(field<T>(latter + <usize>i * RECORD_BYTES, RECORD_BYTES, 3));
    const length = get<i32>(column(pass, Pile.Lengths), i >> 2);
    for (let n = 0, entry = listOf(pass, i); n < length; n++, entry += ENTRY_BYTES) {
      const a = inline.always(gather<T>(latter, entry, 0));
      const b = inline.always(gather<T>(latter, entry, 1));
      const c = inline.always(gather<T>(latter, entry, 2));
      const d = inline.always(gather<T>(latter, entry, 3));
      const otherRadius = inline.always(third<T>(a, b, c, d));
      // A lone pair is solved in full. In a crowd every contact acts at once, so each does less.
      const most = larger<T>(crowd, inline.always(fourth<T>(a, b, c, d)));
      const relaxed = ifLess<T>(
        most,
        splat<T>(2),
        splat<T>(1),
        div<T>(splat<T>(3.1), add<T>(most, splat<T>(3))),
      );
      const otherMass = mul<T>(otherRadius, otherRadius);
      const weight = mul<T>(relaxed, div<T>(otherMass, addMul<T>(otherMass, radius, radius)));
      put<T>(entry, Entry.Reach, add<T>(radius, otherRadius));
      put<T>(entry, Entry.Weight, ifLess<T>(splat<T>(<f32>n), crowd, weight, splat<T>(0)));
    }
  }
}

/** The velocity away from a wall `gap` away: no more toward it than just arrives, or else a bounce. */
function offWall<T>(velocity: T, gap: T, rate: T, restitution: T): T {
  const arriving = mul<T>(smaller<T>(sub<T>(splat<T>(0), gap), splat<T>(0)), rate);
  const rebound = mul<T>(restitution, sub<T>(splat<T>(0), velocity));
  const stopped = ifLess<T>(
    splat<T>(0),
    restitution,
    ifLess<T>(velocity, splat<T>(<f32>-BOUNCES_ABOVE), rebound, arriving),
    arriving,
  );
  return ifLess<T>(velocity, arriving, stopped, velocity);
}

/** Brings a sliding speed toward zero by at most `grip`. */
function rubbed<T>(sliding: T, grip: T): T {
  return smaller<T>(larger<T>(sliding, sub<T>(splat<T>(0), grip)), grip);
}

/** One substep, from the source records to the target ones. `lively` is whether there is friction or restitution. */
function substep<T>(pass: usize, from: i32, to: i32, lively: bool): void {
  const source = column(pass, Pile.Source);
  const zero = splat<T>(0);
  const rate = argument<T>(pass, Pile.Rate);
  const stiffness = argument<T>(pass, Pile.Stiffness);
  const friction = argument<T>(pass, Pile.Friction);
  const restitution = argument<T>(pass, Pile.Restitution);
  const memory = splat<T>(<f32>MEMORY);
  const deepest = splat<T>(<f32>DEEPEST);
  const tiny = splat<T>(1e-12);
  const one = splat<T>(1);

  for (let i = from; i < to; i += width<T>()) {
    const own = source + <usize>i * RECORD_BYTES;
    const x = inline.always(field<T>(own, RECORD_BYTES, 0));
    const y = inline.always(field<T>(own, RECORD_BYTES, 1));
    const vx = inline.always(field<T>(own, RECORD_BYTES, 2));
    const vy = inline.always(field<T>(own, RECORD_BYTES, 3));
    const recentX = inline.always(field<T>(own + LATTER, RECORD_BYTES, 0));
    const recentY = inline.always(field<T>(own + LATTER, RECORD_BYTES, 1));
    let kickX = zero;
    let kickY = zero;

    const list = inline.always(listOf(pass, i));
    const end = list + <usize>get<i32>(column(pass, Pile.Lengths), i >> 2) * ENTRY_BYTES;
    for (let entry = list; entry < end; entry += ENTRY_BYTES) {
      const a = inline.always(gather<T>(source, entry, 0));
      const b = inline.always(gather<T>(source, entry, 1));
      const c = inline.always(gather<T>(source, entry, 2));
      const d = inline.always(gather<T>(source, entry, 3));
      const dx = sub<T>(x, inline.always(first<T>(a, b, c, d)));
      const dy = sub<T>(y, inline.always(second<T>(a, b, c, d)));
      const dvx = sub<T>(vx, inline.always(third<T>(a, b, c, d)));
      const dvy = sub<T>(vy, inline.always(fourth<T>(a, b, c, d)));
      const distance = root<T>(addMul<T>(addMul<T>(tiny, dx, dx), dy, dy));
      const inverse = div<T>(one, distance);
      const parting = mul<T>(addMul<T>(mul<T>(dvx, dx), dvy, dy), inverse);

      const e = inline.always(gather<T>(source + LATTER, entry, 0));
      const f = inline.always(gather<T>(source + LATTER, entry, 1));
      const g = inline.always(gather<T>(source + LATTER, entry, 2));
      const h = inline.always(gather<T>(source + LATTER, entry, 3));
      const closedX = sub<T>(inline.always(first<T>(e, f, g, h)), recentX);
      const closedY = sub<T>(inline.always(second<T>(e, f, g, h)), recentY);
      const closed = mul<T>(mul<T>(addMul<T>(mul<T>(closedX, dx), closedY, dy), memory), inverse);

      // The speed at which the pair should part. Overlapping, that is a spring's push, which its
      // recent closing can double or cancel. Apart, they may approach just fast enough to touch.
      const overlap = sub<T>(get<T>(entry, Entry.Reach), distance);
      const push = mul<T>(smaller<T>(larger<T>(overlap, zero), deepest), stiffness);
      const pressed = smaller<T>(larger<T>(add<T>(push, closed), zero), add<T>(push, push));
      const wanted = addMul<T>(pressed, smaller<T>(overlap, zero), rate);
      let change = larger<T>(sub<T>(wanted, parting), zero);

      const weight = mul<T>(get<T>(entry, Entry.Weight), inverse);
      if (lively) {
        const rebound = mul<T>(add<T>(one, restitution), sub<T>(zero, parting));
        const bounces = ifLess<T>(parting, splat<T>(<f32>-BOUNCES_ABOVE), larger<T>(change, rebound), change);
        change = ifLess<T>(zero, mul<T>(change, restitution), bounces, change);
        const sliding = mul<T>(sub<T>(mul<T>(dvx, dy), mul<T>(dvy, dx)), inverse);
        const rub = mul<T>(
          weight,
          inline.always(rubbed<T>(mul<T>(sliding, splat<T>(0.5)), mul<T>(friction, change))),
        );
        kickX = sub<T>(kickX, mul<T>(rub, dy));
        kickY = addMul<T>(kickY, rub, dx);
      }
      const impulse = mul<T>(change, weight);
      kickX = addMul<T>(kickX, impulse, dx);
      kickY = addMul<T>(kickY, impulse, dy);
    }

    const radius = inline.always(field<T>(own + LATTER, RECORD_BYTES, 2));
    const falling = add<T>(add<T>(vy, kickY), argument<T>(pass, Pile.Fall));
    const nextVy = inline.always(offWall<T>(falling, sub<T>(y, radius), rate, restitution));
    let nextVx = add<T>(vx, kickX);
    if (lively)
      nextVx = sub<T>(nextVx, inline.always(rubbed<T>(nextVx, mul<T>(friction, sub<T>(nextVy, falling)))));
    nextVx = inline.always(offWall<T>(nextVx, sub<T>(x, radius), rate, restitution));
    const right = sub<T>(argument<T>(pass, Pile.Width), radius);
    nextVx = sub<T>(
      zero,
      inline.always(offWall<T>(sub<T>(zero, nextVx), sub<T>(right, x), rate, restitution)),
    );

    const dt = argument<T>(pass, Pile.Dt);
    const forgetting = argument<T>(pass, Pile.Forgetting);
    const nextX = smaller<T>(larger<T>(addMul<T>(x, nextVx, dt), radius), right);
    const nextY = larger<T>(addMul<T>(y, nextVy, dt), radius);
    const nextRecentX = addMul<T>(recentX, sub<T>(nextVx, recentX), forgetting);
    const nextRecentY = addMul<T>(recentY, sub<T>(nextVy, recentY), forgetting);
    const target = column(pass, Pile.Target) + <usize>i * RECORD_BYTES;
    inline.always(scatter<T>(target, RECORD_BYTES, nextX, nextY, nextVx, nextVy));
    inline.always(scatter<T>(target + LATTER, RECORD_BYTES, nextRecentX, nextRecentY, radius, radius));
  }
}

export function substepLanes<T>(pass: usize, from: i32, to: i32): void {
  if (argument<f32>(pass, Pile.Friction) + argument<f32>(pass, Pile.Restitution) > 0) {
    inline.always(substep<T>(pass, from, to, true));
  } else {
    inline.always(substep<T>(pass, from, to, false));
  }
}
