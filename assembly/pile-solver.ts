// Contacts between discs. Each disc sums the impulses on itself from the state before the substep,
// so discs can be done in any order, four at a time and on any thread. Both discs of a pair work
// out the same impulse with opposite signs, which conserves momentum.
//
// A contact's normal n is held for as long as its list. Then the two speeds that it could ask for
// are each its first overlap plus n · (the difference of one vector per disc), its *signals*:
//   firm    stiffness·moved + memory·recent velocity + velocity     a damped spring
//   full    moved/dt + velocity                                     just touching after the substep
// So a substep needs one load per neighbour, and no root or division.
import { add, addMul, div, ifLess, larger, mul, root, smaller, splat, sub, width } from "./lanes";
import { argument, column, get, integer, put } from "./pass";
import { blockOf, ENTRY_BYTES, endOfList, listOf, RECORD_BYTES } from "./pile-grid";
import { first, fourth, gather, scatter, second, third } from "./records";
import { BOUNCES_ABOVE, DEEPEST, Entry, Own, Pile } from "./slots";

function dot<T>(ax: T, ay: T, bx: T, by: T): T {
  return addMul<T>(mul<T>(ax, bx), ay, by);
}

function velocitiesAfter(pass: usize, signals: usize): usize {
  return signals + <usize>integer(pass, Pile.Padded) * RECORD_BYTES;
}

function isLively(pass: usize): bool {
  return argument<f32>(pass, Pile.Friction) + argument<f32>(pass, Pile.Restitution) > 0;
}

/** Writes the records that disc i's neighbours will read. */
function publish<T>(pass: usize, signals: usize, i: i32, own: usize): void {
  const stiffness = argument<T>(pass, Pile.Stiffness);
  const memory = argument<T>(pass, Pile.Memory);
  const rate = argument<T>(pass, Pile.Rate);
  const vx = get<T>(own, Own.VX);
  const vy = get<T>(own, Own.VY);
  const movedX = get<T>(own, Own.MovedX);
  const movedY = get<T>(own, Own.MovedY);
  const firmX = addMul<T>(addMul<T>(vx, stiffness, movedX), memory, get<T>(own, Own.RecentVX));
  const firmY = addMul<T>(addMul<T>(vy, stiffness, movedY), memory, get<T>(own, Own.RecentVY));
  const record = signals + <usize>i * RECORD_BYTES;
  inline.always(scatter<T>(record, firmX, firmY, addMul<T>(vx, rate, movedX), addMul<T>(vy, rate, movedY)));
  if (inline.always(isLively(pass))) inline.always(scatter<T>(velocitiesAfter(pass, record), vx, vy, vx, vy));
}

/** Works out what holds for a whole list: each contact's normal and overlap, and this disc's share of its correction. */
export function weighLanes<T>(pass: usize, from: i32, to: i32): void {
  const discs = column(pass, Pile.Discs);
  const zero = splat<T>(0);
  const one = splat<T>(1);
  for (let i = from; i < to; i += width<T>()) {
    const record = discs + <usize>i * RECORD_BYTES;
    const p = get<T>(record, 0);
    const q = get<T>(record, width<T>());
    const r = get<T>(record, 2 * width<T>());
    const s = get<T>(record, 3 * width<T>());
    const x = inline.always(first<T>(p, q, r, s));
    const y = inline.always(second<T>(p, q, r, s));
    const radius = inline.always(third<T>(p, q, r, s));
    const crowd = inline.always(fourth<T>(p, q, r, s));
    const own = inline.always(blockOf(pass, i));
    put<T>(own, Own.X, x);
    put<T>(own, Own.Y, y);
    put<T>(own, Own.Radius, radius);
    put<T>(own, Own.MovedX, zero);
    put<T>(own, Own.MovedY, zero);
    inline.always(publish<T>(pass, column(pass, Pile.Source), i, own));

    const list = inline.always(listOf(pass, i));
    for (let entry = list, end = inline.always(endOfList(pass, i)); entry < end; entry += ENTRY_BYTES) {
      const a = inline.always(gather<T>(discs, entry, 0));
      const b = inline.always(gather<T>(discs, entry, 1));
      const c = inline.always(gather<T>(discs, entry, 2));
      const d = inline.always(gather<T>(discs, entry, 3));
      // A list is padded with the disc itself, whose normal comes out as zero.
      const dx = sub<T>(x, inline.always(first<T>(a, b, c, d)));
      const dy = sub<T>(y, inline.always(second<T>(a, b, c, d)));
      const distance = root<T>(add<T>(inline.always(dot<T>(dx, dy, dx, dy)), splat<T>(1e-12)));
      const inverse = div<T>(one, distance);
      const otherRadius = inline.always(third<T>(a, b, c, d));
      // A lone pair is solved in full. In a crowd every contact acts at once, so each does less.
      const most = larger<T>(crowd, inline.always(fourth<T>(a, b, c, d)));
      const divisor = ifLess<T>(one, most, mul<T>(larger<T>(most, splat<T>(6)), splat<T>(0.48)), one);
      const otherMass = mul<T>(otherRadius, otherRadius);
      put<T>(entry, Entry.NormalX, mul<T>(dx, inverse));
      put<T>(entry, Entry.NormalY, mul<T>(dy, inverse));
      put<T>(
        entry,
        Entry.Overlap,
        smaller<T>(sub<T>(add<T>(radius, otherRadius), distance), splat<T>(<f32>DEEPEST)),
      );
      put<T>(entry, Entry.Weight, div<T>(otherMass, mul<T>(addMul<T>(otherMass, radius, radius), divisor)));
    }
  }
}

/** How much faster a pair should part: what the spring asks, kept between a share of the full correction and all of it. */
function correction<T>(
  signals: usize,
  entry: usize,
  firmX: T,
  firmY: T,
  fullX: T,
  fullY: T,
  stiffness: T,
  rate: T,
  leastShare: T,
): T {
  const a = inline.always(gather<T>(signals, entry, 0));
  const b = inline.always(gather<T>(signals, entry, 1));
  const c = inline.always(gather<T>(signals, entry, 2));
  const d = inline.always(gather<T>(signals, entry, 3));
  const nx = get<T>(entry, Entry.NormalX);
  const ny = get<T>(entry, Entry.NormalY);
  const overlap = get<T>(entry, Entry.Overlap);
  const firm = inline.always(
    dot<T>(
      nx,
      ny,
      sub<T>(inline.always(first<T>(a, b, c, d)), firmX),
      sub<T>(inline.always(second<T>(a, b, c, d)), firmY),
    ),
  );
  const full = inline.always(
    dot<T>(
      nx,
      ny,
      sub<T>(inline.always(third<T>(a, b, c, d)), fullX),
      sub<T>(inline.always(fourth<T>(a, b, c, d)), fullY),
    ),
  );
  const most = larger<T>(addMul<T>(full, overlap, rate), splat<T>(0));
  return smaller<T>(larger<T>(addMul<T>(firm, overlap, stiffness), mul<T>(most, leastShare)), most);
}

/** The velocity away from a wall `gap` away: no more toward it than just arrives, or else a bounce. */
function offWall<T>(velocity: T, gap: T, rate: T, restitution: T, lively: bool): T {
  const zero = splat<T>(0);
  const arriving = mul<T>(smaller<T>(sub<T>(zero, gap), zero), rate);
  if (!lively) return larger<T>(velocity, arriving);
  const bounced = ifLess<T>(
    velocity,
    splat<T>(<f32>-BOUNCES_ABOVE),
    mul<T>(restitution, sub<T>(zero, velocity)),
    arriving,
  );
  return ifLess<T>(velocity, arriving, ifLess<T>(zero, restitution, bounced, arriving), velocity);
}

/** How much of a sliding speed friction takes: all of it, up to `grip`. */
function rubbed<T>(sliding: T, grip: T): T {
  return smaller<T>(larger<T>(sliding, sub<T>(splat<T>(0), grip)), grip);
}

/** Applies gravity and the walls to a disc whose contacts have left it this velocity, and moves it. */
function move<T>(pass: usize, own: usize, pushedX: T, pushedY: T, lively: bool): void {
  const zero = splat<T>(0);
  const rate = argument<T>(pass, Pile.Rate);
  const restitution = argument<T>(pass, Pile.Restitution);
  const movedX = get<T>(own, Own.MovedX);
  const movedY = get<T>(own, Own.MovedY);
  const radius = get<T>(own, Own.Radius);
  // How far the disc could move from where its list was made before it met each wall.
  const left = sub<T>(radius, get<T>(own, Own.X));
  const right = sub<T>(sub<T>(argument<T>(pass, Pile.Width), radius), get<T>(own, Own.X));
  const down = sub<T>(radius, get<T>(own, Own.Y));

  const falling = add<T>(pushedY, argument<T>(pass, Pile.Fall));
  const vy = inline.always(offWall<T>(falling, sub<T>(movedY, down), rate, restitution, lively));
  let vx = pushedX;
  if (lively)
    vx = sub<T>(
      vx,
      inline.always(rubbed<T>(vx, mul<T>(argument<T>(pass, Pile.Friction), sub<T>(vy, falling)))),
    );
  vx = inline.always(offWall<T>(vx, sub<T>(movedX, left), rate, restitution, lively));
  vx = sub<T>(
    zero,
    inline.always(offWall<T>(sub<T>(zero, vx), sub<T>(right, movedX), rate, restitution, lively)),
  );

  const dt = argument<T>(pass, Pile.Dt);
  const forgetting = argument<T>(pass, Pile.Forgetting);
  const recentX = get<T>(own, Own.RecentVX);
  const recentY = get<T>(own, Own.RecentVY);
  put<T>(own, Own.VX, vx);
  put<T>(own, Own.VY, vy);
  put<T>(own, Own.MovedX, smaller<T>(larger<T>(addMul<T>(movedX, vx, dt), left), right));
  put<T>(own, Own.MovedY, larger<T>(addMul<T>(movedY, vy, dt), down));
  put<T>(own, Own.RecentVX, addMul<T>(recentX, sub<T>(vx, recentX), forgetting));
  put<T>(own, Own.RecentVY, addMul<T>(recentY, sub<T>(vy, recentY), forgetting));
}

export function substepLanes<T>(pass: usize, from: i32, to: i32): void {
  const signals = column(pass, Pile.Source);
  const lively = inline.always(isLively(pass));
  const rate = argument<T>(pass, Pile.Rate);
  const stiffness = argument<T>(pass, Pile.Stiffness);
  const leastShare = argument<T>(pass, Pile.LeastShare);
  const zero = splat<T>(0);

  for (let i = from; i < to; i += width<T>()) {
    const record = signals + <usize>i * RECORD_BYTES;
    const p = get<T>(record, 0);
    const q = get<T>(record, width<T>());
    const r = get<T>(record, 2 * width<T>());
    const s = get<T>(record, 3 * width<T>());
    const firmX = inline.always(first<T>(p, q, r, s));
    const firmY = inline.always(second<T>(p, q, r, s));
    const fullX = inline.always(third<T>(p, q, r, s));
    const fullY = inline.always(fourth<T>(p, q, r, s));
    const own = inline.always(blockOf(pass, i));
    const list = inline.always(listOf(pass, i));
    const end = inline.always(endOfList(pass, i));
    let kickX = zero;
    let kickY = zero;

    // The plain case has a loop of its own, short enough to stay in registers.
    for (let entry = lively ? end : list; entry < end; entry += ENTRY_BYTES) {
      const change = inline.always(
        correction<T>(signals, entry, firmX, firmY, fullX, fullY, stiffness, rate, leastShare),
      );
      const impulse = mul<T>(change, get<T>(entry, Entry.Weight));
      kickX = addMul<T>(kickX, impulse, get<T>(entry, Entry.NormalX));
      kickY = addMul<T>(kickY, impulse, get<T>(entry, Entry.NormalY));
    }
    for (let entry = lively ? list : end; entry < end; entry += ENTRY_BYTES) {
      const velocities = inline.always(velocitiesAfter(pass, signals));
      const a = inline.always(gather<T>(velocities, entry, 0));
      const b = inline.always(gather<T>(velocities, entry, 1));
      const c = inline.always(gather<T>(velocities, entry, 2));
      const d = inline.always(gather<T>(velocities, entry, 3));
      const dvx = sub<T>(inline.always(first<T>(a, b, c, d)), get<T>(own, Own.VX));
      const dvy = sub<T>(inline.always(second<T>(a, b, c, d)), get<T>(own, Own.VY));
      const nx = get<T>(entry, Entry.NormalX);
      const ny = get<T>(entry, Entry.NormalY);
      const restitution = argument<T>(pass, Pile.Restitution);
      const closing = inline.always(dot<T>(nx, ny, dvx, dvy));
      const plain = inline.always(
        correction<T>(signals, entry, firmX, firmY, fullX, fullY, stiffness, rate, leastShare),
      );
      const bounce = ifLess<T>(
        splat<T>(<f32>BOUNCES_ABOVE),
        closing,
        larger<T>(plain, addMul<T>(closing, closing, restitution)),
        plain,
      );
      const change = ifLess<T>(zero, mul<T>(plain, restitution), bounce, plain);
      const sliding = mul<T>(sub<T>(mul<T>(dvx, ny), mul<T>(dvy, nx)), splat<T>(0.5));
      const rub = inline.always(rubbed<T>(sliding, mul<T>(argument<T>(pass, Pile.Friction), change)));
      const weight = get<T>(entry, Entry.Weight);
      kickX = addMul<T>(kickX, weight, addMul<T>(mul<T>(change, nx), rub, ny));
      kickY = addMul<T>(kickY, weight, sub<T>(mul<T>(change, ny), mul<T>(rub, nx)));
    }

    inline.always(
      move<T>(pass, own, add<T>(get<T>(own, Own.VX), kickX), add<T>(get<T>(own, Own.VY), kickY), lively),
    );
    inline.always(publish<T>(pass, column(pass, Pile.Target), i, own));
  }
}
