import { eachBody, eachBodyUnrolled } from "../runtime";
import { LinearForce, Method } from "./force";
import { euler, exact, rungeKutta, semiImplicit, verlet } from "./methods";

export { Force, LinearForce, Method, Motion } from "./force";

// A method is chosen by type, so that each gets a loop of its own with no test inside it.
class Euler {}
class SemiImplicit {}
class Verlet {}
class RungeKutta {}
class Exact {}

class Step<F, M> {
  each(): void {
    const force = changetype<F>(this);
    const by = changetype<M>(this);
    const x = force.x;
    const y = force.y;
    const vx = force.vx;
    const vy = force.vy;
    if (by instanceof Exact) exact(force, x, y, vx, vy);
    else if (by instanceof RungeKutta) rungeKutta(force, x, y, vx, vy, force.dt);
    else if (by instanceof Verlet) verlet(force, x, y, vx, vy, force.dt);
    else if (isDefined(force.firstOrderStep)) force.firstOrderStep(by instanceof Euler, x, y, vx, vy);
    else if (by instanceof Euler) euler(force, x, y, vx, vy, force.dt);
    else semiImplicit(force, x, y, vx, vy, force.dt);
  }
}

/** The loop for a force: one step of its method. */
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
