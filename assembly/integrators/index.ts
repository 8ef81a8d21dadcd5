import { eachBody, eachBodyUnrolled } from "../runtime";
import { LinearForce, Method } from "./force";
import { euler, exact, rungeKutta, semiImplicit, verlet } from "./methods";

export { Force, LinearForce, Method, Motion } from "./force";

// These empty classes select a method at compile time, so each method gets its own loop with no branch in it.
class Euler {}
class SemiImplicit {}
class Verlet {}
class RungeKutta {}
class Exact {}

/** Force F, cast to a kernel whose `each` takes one step of method M. */
class Step<F, M> {
  each(): void {
    const force = changetype<F>(this);
    const method = changetype<M>(this);
    const x = force.x;
    const y = force.y;
    const vx = force.vx;
    const vy = force.vy;
    if (method instanceof Exact) exact(force, x, y, vx, vy);
    else if (method instanceof RungeKutta) rungeKutta(force, x, y, vx, vy, force.dt);
    else if (method instanceof Verlet) verlet(force, x, y, vx, vy, force.dt);
    // A force may supply a faster version of the two Euler methods.
    else if (isDefined(force.firstOrderStep)) force.firstOrderStep(method instanceof Euler, x, y, vx, vy);
    else if (method instanceof Euler) euler(force, x, y, vx, vy, force.dt);
    else semiImplicit(force, x, y, vx, vy, force.dt);
  }
}

/** The loop for `@kernel(integrate)`: advances the bodies in [from, to) by one step of `force.method`. */
export function integrate<F>(force: F, from: i32, to: i32): void {
  const method = force.method;
  if (method === Method.Euler) eachBody(changetype<Step<F, Euler>>(force), from, to);
  else if (method === Method.SemiImplicit)
    eachBodyUnrolled(changetype<Step<F, SemiImplicit>>(force), from, to);
  else if (method === Method.Verlet) eachBody(changetype<Step<F, Verlet>>(force), from, to);
  else if (method === Method.RungeKutta) eachBody(changetype<Step<F, RungeKutta>>(force), from, to);
  else if (force instanceof LinearForce) eachBody(changetype<Step<F, Exact>>(force), from, to);
  else unreachable();
}
