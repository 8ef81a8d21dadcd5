// Frame-rate independent subjects, which must pass the check. They are model-labelled.
import { EXACT_FLIGHT, game, IN_MILLISECONDS, OWN_RANDOM, STEPPER, TAP_TIMES, withInputs } from "./game.ts";

export const CORRECT = {
  "a cooldown that stops below zero": game(
    "{ left: 0.37, ready: false }",
    "if (s.left > 0) s.left -= dt; s.ready = s.left <= 0;",
  ),
  "a timer that carries its remainder": game(
    "{ t: 0, shots: 0 }",
    "for (s.t += dt; s.t >= 0.09; s.t -= 0.09) s.shots++;",
  ),
  "a timer that carries its remainder, using if": game(
    "{ t: 0, on: true }",
    "s.t += dt; if (s.t >= 0.15) { s.t -= 0.15; s.on = !s.on; }",
  ),
  "Cooldown, firing while a key is held": game(
    "{ gun: new Cooldown(0.07), held: false, shots: 0 }",
    "s.gun.update(dt); if (s.held && s.gun.use()) s.shots++;",
    withInputs([0.313], "s.held = true;"),
  ),
  "bullets that spawn and despawn": game(
    "{ t: 0, shots: [] }",
    "for (const shot of s.shots) shot.x += 400 * dt; s.shots = s.shots.filter((shot) => shot.x < 250); for (s.t += dt; s.t >= 0.17; s.t -= 0.17) s.shots.push({ x: 0 });",
  ),
  "bullets with random velocities": game(
    "{ t: 0, shots: [] }",
    "for (const shot of s.shots) shot.y += shot.vy * dt; for (s.t += dt; s.t >= 0.21; s.t -= 0.21) s.shots.push({ y: 0, vy: 90 * Math.random() });",
  ),
  "movement while a key is held": game(
    "{ x: 0, held: false }",
    "if (s.held) s.x += 120 * dt;",
    withInputs(TAP_TIMES, 's.held = event === "down";'),
  ),
  "movement between two times": game("{ x: 0 }", "if (time > 0.31 && time < 0.87) s.x += 120 * dt;"),
  "movement that stops at a position": game("{ x: 0 }", "if (s.x < 77) s.x += 130 * dt;"),
  "an exact jump on a press": game("{ y: 0, vy: 0 }", EXACT_FLIGHT, withInputs([0.213, 1.322], "s.vy = 8;")),
  "an exact fall that starts late": game(
    "{ y: 0, vy: 0 }",
    "if (time < 0.51) return; s.y += s.vy * dt - 5 * dt * dt; s.vy -= 10 * dt;",
  ),
  "a fixed-step jump on a press": game(
    "{ y: 0, vy: 0, go: false, due: stepper() }",
    "for (let n = s.due(dt); n > 0; n--) { if (s.go) s.vy = 6; s.go = false; s.vy -= 0.4; s.y = Math.max(s.y + s.vy, 0); if (s.y === 0) s.vy = 0; }",
    withInputs([0.213, 0.931, 1.609], "s.go = true;", STEPPER),
  ),
  "a fixed-step jump at a set time": game(
    "{ y: 0, vy: 0, done: false, due: stepper(0.05) }",
    "for (let n = s.due(dt); n > 0; n--) { if (time > 0.51 && !s.done) { s.vy = 6; s.done = true; } s.vy -= 0.6; s.y = Math.max(s.y + s.vy, 0); if (s.y === 0) s.vy = 0; }",
    { preamble: STEPPER },
  ),
  "smoothing toward a target that teleports": game(
    "{ x: 0 }",
    "s.x = smooth(s.x, time > 0.71 ? 100 : 0, 0.1, dt);",
  ),
  "a state machine": game(
    '{ mode: "wind", t: 0 }',
    's.t += dt; if (s.mode === "wind" && s.t > 0.301) s.mode = "strike"; else if (s.mode === "strike" && s.t > 0.71) s.mode = "rest";',
  ),
  "a flag that is set for one frame": game(
    "{ t: 0, fired: false }",
    "s.t += dt; s.fired = s.t >= 0.1; if (s.fired) s.t -= 0.1;",
  ),
  "a velocity derived from two positions": game(
    "{ x: 0, v: 150 }",
    "const x = 50 * Math.sin(3 * time); s.v = (x - s.x) / dt; s.x = x;",
  ),
  "the previous frame's position": game("{ x: 0, before: 0 }", "s.before = s.x; s.x += 90 * dt;"),
  "a Clock with no first tick": game(
    "{ clock: new Clock(), x: 0 }",
    "for (let n = s.clock.tick(1000 * time).steps; n > 0; n--) s.x = lerp(s.x, 100, 0.1);",
  ),
  "a Clock hidden in a closure": game(
    "{ x: 0, steps: ((clock) => (ms) => clock.tick(ms).steps)(new Clock()) }",
    "for (let n = s.steps(1000 * time); n > 0; n--) s.x = lerp(s.x, 100, 0.1);",
  ),
  "timing by Date.now and performance.now": game(
    "{ last: Date.now(), began: performance.now(), x: 0, age: 0 }",
    "s.x += 0.1 * (Date.now() - s.last); s.last = Date.now(); s.age = performance.now() - s.began;",
  ),
  "a probability scaled by dt": game("{ n: 0 }", "if (Math.random() < 4 * dt) s.n++;"),
  "a probability from chance()": game("{ n: 0 }", "if (Math.random() < chance(6, dt)) s.n++;"),
  "a small probability scaled by dt": game(
    "{ alive: true, x: 0 }",
    "if (Math.random() < 0.3 * dt) s.alive = false; if (s.alive) s.x += dt;",
  ),
  "random spawns scaled by dt": game(
    "{ foes: [] }",
    "if (Math.random() < 3 * dt) s.foes.push({ x: 0, y: Math.random() }); for (const foe of s.foes) foe.x += 40 * dt;",
  ),
  "a probability scaled by dt, with a custom generator": game(
    "{ n: 0, roll: generator(99) }",
    "if (s.roll() < 2.5 * dt) s.n++;",
    { preamble: OWN_RANDOM },
  ),
  "a probability scaled by dt, with a seed in the state": game(
    "{ n: 0, seed: 7 }",
    "s.seed = (s.seed * 16807) % 2147483647; if (s.seed / 2147483647 < 5 * dt) s.n++;",
  ),
  "screen shake": game(
    "{ size: 9, x: 0 }",
    "s.size = decay(s.size, 0, 2, dt); s.x = s.size * (Math.random() - 0.5);",
  ),
  "Brownian motion": game("{ x: 0 }", "s.x += (Math.random() - 0.5) * Math.sqrt(dt);"),
  "a speed that varies at random": game("{ x: 0 }", "s.x += Math.random() * dt;"),
  "a CSS string that holds numbers": game(
    '{ x: 0, style: "" }',
    's.x = decay(s.x, 9, 3, dt); s.style = "translate(" + s.x + "px)";',
  ),
  "an ID that is new in each run": game("{ id: crypto.randomUUID(), x: 0 }", "s.x += dt;"),
  "dt in milliseconds, used correctly": game("{ x: 0 }", "s.x += 0.2 * ms;", IN_MILLISECONDS),
};
