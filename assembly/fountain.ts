import {
  add,
  addMul,
  div,
  larger,
  magnitude,
  mul,
  numbered,
  quarterAhead,
  roundDown,
  splat,
  sub,
  wave,
  width,
} from "./lanes";
import { noise } from "./noise";
import { argument, column, integer, put } from "./pass";
import { Emit, Pass } from "./slots";

/** Launches bodies, each as far along its path as the time since its own birth within the step. */
export function emitLanes<T>(pass: usize, from: i32, to: i32): i32 {
  const salt = integer(pass, Emit.Salt);
  const drag = argument<T>(pass, Emit.Drag);
  const spread = argument<T>(pass, Emit.Spread);
  const dt = argument<T>(pass, Emit.Dt);
  const zero = splat<T>(0);
  const half = splat<T>(0.5);
  const one = splat<T>(1);

  let i = from;
  for (; i + width<T>() <= to; i += width<T>()) {
    const older = sub<T>(argument<T>(pass, Emit.Newest), numbered<T>(i));
    const age = addMul<T>(argument<T>(pass, Emit.NewestAge), older, argument<T>(pass, Emit.Spacing));

    // Seven nozzles, numbered -3 to 3, fan out and sway. The outer ones are weaker.
    const nozzle = sub<T>(roundDown<T>(mul<T>(noise<T>(i, salt, 0), splat<T>(7))), splat<T>(3));
    const phase = sub<T>(argument<T>(pass, Emit.Sway), mul<T>(age, argument<T>(pass, Emit.SwayRate)));
    const fan = mul<T>(nozzle, addMul<T>(splat<T>(0.015), splat<T>(0.005), wave<T>(phase)));
    const scatter = sub<T>(noise<T>(i, salt, 1), noise<T>(i, salt, 2));
    const angle = mul<T>(spread, addMul<T>(fan, scatter, splat<T>(0.004)));
    const weakening = addMul<T>(
      mul<T>(magnitude<T>(nozzle), splat<T>(0.06)),
      noise<T>(i, salt, 3),
      splat<T>(0.05),
    );
    const speed = mul<T>(argument<T>(pass, Emit.Speed), sub<T>(one, mul<T>(spread, weakening)));
    const launchX = mul<T>(speed, wave<T>(angle));
    const launchY = mul<T>(speed, wave<T>(quarterAhead<T>(angle)));

    // Flight under drag, with exp(-z) as its Padé approximant: fourth order, and bounded for any age.
    const z = mul<T>(drag, age);
    const bend = addMul<T>(half, z, splat<T>(1.0 / 12));
    const vFromA = div<T>(age, addMul<T>(one, z, bend));
    const xFromA = mul<T>(mul<T>(vFromA, age), bend);
    const ax = sub<T>(zero, mul<T>(drag, launchX));
    const ay = sub<T>(argument<T>(pass, Emit.Gravity), mul<T>(drag, launchY));
    const x = addMul<T>(mul<T>(launchX, age), ax, xFromA);
    const y = larger<T>(addMul<T>(mul<T>(launchY, age), ay, xFromA), zero);
    const vx = add<T>(launchX, mul<T>(ax, vFromA));
    const vy = add<T>(launchY, mul<T>(ay, vFromA));
    put<T>(column(pass, Pass.X), i, x);
    put<T>(column(pass, Pass.Y), i, y);
    put<T>(column(pass, Pass.VX), i, vx);
    put<T>(column(pass, Pass.VY), i, vy);

    // Interpolating from where the body died would draw a streak across the scene.
    put<T>(column(pass, Emit.PreviousX), i, sub<T>(x, mul<T>(vx, dt)));
    put<T>(column(pass, Emit.PreviousY), i, larger<T>(sub<T>(y, mul<T>(vy, dt)), zero));
  }
  return i;
}
