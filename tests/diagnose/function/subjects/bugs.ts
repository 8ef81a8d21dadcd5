// Subjects with each kind of bug. Their causes are model-labelled.
import { EXACT_FLIGHT, game, IN_MILLISECONDS, OWN_RANDOM, STEPPER, TAP_TIMES, withInputs } from "./game.ts";

/** Each cause must get a one-line fix, and not a fixed timestep around the whole update. */
export const ONE_LINE_FIX = "one line";
/** The checker must suggest no code. */
export const NO_FIX = "none";

/** Each entry is the expected causes (sorted, and joined by commas), the source, and optionally the kind of fix. */
export const BUGS = {
  "movement without dt": ["dt-missing", game("{ x: 5 }", "s.x += 3;"), ONE_LINE_FIX],
  "movement by a speed field without dt": [
    "dt-missing",
    game("{ x: 0, dir: -1, speed: 2.5 }", "s.x += s.dir * s.speed;"),
    ONE_LINE_FIX,
  ],
  "a per-frame fade that stops at 0": [
    "dt-missing",
    game("{ alpha: 1 }", "s.alpha -= 0.02; if (s.alpha < 0) s.alpha = 0;"),
    ONE_LINE_FIX,
  ],
  "movement without dt while a key is held": [
    "dt-missing",
    game(
      "{ x: 0, held: false }",
      "if (s.held) s.x += 4;",
      withInputs([0.5, 1.5], 's.held = event === "down";'),
    ),
    ONE_LINE_FIX,
  ],
  "a per-frame dash late in the run": [
    "dt-missing",
    game("{ x: 0 }", "if (time > 1.2 && time < 1.5) s.x += 9;"),
    ONE_LINE_FIX,
  ],
  "per-frame growth": ["dt-missing", game("{ size: 1 }", "s.size *= 1.01;"), ONE_LINE_FIX],
  "a jump without dt": ["dt-missing", game("{ y: 0, vy: 9 }", "s.vy -= 0.3; s.y += s.vy;")],
  "a jump in whole pixels": [
    "dt-missing",
    game("{ y: 300, vy: -20 }", "s.y += s.vy; s.vy += 1; if (s.y > 300) { s.y = 300; s.vy = 0; }"),
  ],
  "a jump with air friction": [
    "dt-missing",
    game("{ y: 0, vy: 15 }", "s.vy = (s.vy - 0.6) * 0.98; s.y += s.vy;"),
  ],
  "a jump whose velocity read() hides": [
    "dt-missing",
    game("{ y: 0, vy: 9 }", "s.vy -= 0.3; s.y += s.vy;", { read: "s.y" }),
  ],
  "a jump on a press": [
    "dt-missing",
    game(
      "{ y: 0, vy: 0 }",
      "s.vy -= 0.5; s.y += s.vy; if (s.y < 0) { s.y = 0; s.vy = 0; }",
      withInputs([0.41], "s.vy = 10;"),
    ),
  ],
  "a spring without dt": [
    "dt-missing",
    game("{ x: 0, v: 0 }", "s.v += (100 - s.x) * 0.1; s.v *= 0.8; s.x += s.v;"),
  ],
  "an overdamped spring without dt": [
    "dt-missing",
    game("{ x: 0, v: 0 }", "s.v += (100 - s.x) * 0.02; s.v *= 0.5; s.x += s.v;"),
  ],
  "a slide without dt": ["dt-missing", game("{ x: 0, v: 12 }", "s.v *= 0.93; s.x += s.v;")],
  "gravity with no dt": ["dt-missing", game("{ y: 0, vy: 8 }", "s.vy -= 0.2; s.y += s.vy * dt;")],
  "a position with no dt": ["dt-missing", game("{ y: 0, vy: 2 }", "s.vy -= 3 * dt; s.y += s.vy;")],
  "an animation every sixth frame": [
    "dt-missing",
    game(
      '{ ticks: 0, pose: "idle" }',
      'if (++s.ticks % 6 === 0) s.pose = s.pose === "idle" ? "blink" : "idle";',
      { read: "s.pose" },
    ),
  ],
  "a countdown of frames": [
    "dt-missing",
    game("{ stun: 20, x: 0 }", "if (s.stun > 0) s.stun--; else s.x += 50 * dt;"),
  ],
  "a lerp": ["per-frame-smoothing", game("{ x: 0 }", "s.x += (640 - s.x) * 0.08;"), ONE_LINE_FIX],
  "a lerp toward another field": [
    "per-frame-smoothing",
    game("{ zoom: 1, wanted: 3 }", "s.zoom = lerp(s.zoom, s.wanted, 0.2);"),
    ONE_LINE_FIX,
  ],
  "a lerp in milliseconds": [
    "per-frame-smoothing",
    game("{ x: 0 }", "s.x = lerp(s.x, 50, 0.1);", IN_MILLISECONDS),
    ONE_LINE_FIX,
  ],
  "a lerp of a state that is one number": [
    "per-frame-smoothing",
    "const init = () => 0;\nfunction update(x) {\n  return lerp(x, 10, 0.1);\n}",
    ONE_LINE_FIX,
  ],
  "a lerp of each item of an array": [
    "per-frame-smoothing",
    game(
      "{ dots: Array.from({ length: 9 }, (_, i) => ({ x: 0, home: i + 1 })) }",
      "for (let i = 0; i < 9; i++) s.dots[i].x += (s.dots[i].home - s.dots[i].x) * 0.1;",
    ),
    ONE_LINE_FIX,
  ],
  "a camera that follows a player": [
    "per-frame-smoothing",
    game(
      "{ player: { x: 0 }, camera: { x: 0 } }",
      "s.player.x += 200 * dt; s.camera.x += (s.player.x - s.camera.x) * 0.1;",
    ),
  ],
  "a lerp that snaps at the end": [
    "per-frame-smoothing",
    game("{ x: 0 }", "s.x = Math.abs(80 - s.x) < 0.5 ? 80 : lerp(s.x, 80, 0.15);"),
    ONE_LINE_FIX,
  ],
  "a lerp toward random targets": [
    "per-frame-smoothing",
    game(
      "{ x: 0, to: Math.random() * 100 - 50, wait: 0.7 }",
      "if ((s.wait -= dt) < 0) { s.wait += 0.7; s.to = Math.random() * 100 - 50; } s.x = lerp(s.x, s.to, 0.1);",
    ),
  ],
  "friction alone": ["per-frame-smoothing", game("{ spin: 20 }", "s.spin *= 0.96;"), ONE_LINE_FIX],
  "per-frame friction with a correctly integrated position": [
    "per-frame-smoothing",
    game("{ x: 0, v: 300 }", "s.v *= 0.9; s.x += s.v * dt;"),
  ],
  "dt twice": ["dt-twice", game("{ x: 0 }", "const move = 600 * dt; s.x += move * dt;"), ONE_LINE_FIX],
  "dt twice, through a field": ["dt-twice", game("{ x: 0, v: 0 }", "s.v = 600 * dt; s.x += s.v * dt;")],
  "an impulse times dt": [
    "impulse-times-dt",
    game("{ y: 0, vy: 0, go: true }", `if (s.go) s.vy += 480 * dt; s.go = false; ${EXACT_FLIGHT}`),
  ],
  "an impulse times dt, on a press": [
    "impulse-times-dt",
    game(
      "{ y: 0, vy: 0, go: false }",
      `if (s.go && s.y === 0) s.vy = 400 * dt; s.go = false; ${EXACT_FLIGHT}`,
      withInputs([0.37], "s.go = true;"),
    ),
  ],
  "a knockback times dt, with friction": [
    "impulse-times-dt",
    game(
      "{ x: 0, v: 0, hit: false }",
      "if (time > 0.6 && !s.hit) { s.v -= 900 * dt; s.hit = true; } s.v *= Math.exp(-4 * dt); s.x += s.v * dt;",
    ),
  ],
  "damage per hit times dt": [
    "impulse-times-dt",
    game("{ hp: 100, t: 0 }", "s.t += dt; if (s.t >= 0.43) { s.t -= 0.43; s.hp -= 600 * dt; }"),
  ],
  "an impulse whose velocity read() hides": [
    "impulse-times-dt",
    game("{ y: 0, vy: 0, go: true }", `if (s.go) s.vy += 480 * dt; s.go = false; ${EXACT_FLIGHT}`, {
      read: "s.y",
    }),
  ],
  "milliseconds passed to a spring": [
    "wrong-units",
    game("{ x: 1, v: 0 }", "s.v -= (90 * s.x + 3 * s.v) * ms; s.x += s.v * ms;", IN_MILLISECONDS),
  ],
  "milliseconds passed to a lerp": [
    "wrong-units",
    game("{ x: 0 }", "s.x += (100 - s.x) * 1.5 * ms;", IN_MILLISECONDS),
  ],
  "milliseconds clamped as if they were seconds": [
    "wrong-units",
    game("{ x: 0 }", "s.x += 80 * Math.min(ms, 0.1);", IN_MILLISECONDS),
    ONE_LINE_FIX,
  ],
  "milliseconds passed to a timer": [
    "wrong-units",
    game("{ t: 0, shots: 0 }", "s.t += ms; if (s.t >= 0.25) { s.t = 0; s.shots++; }", IN_MILLISECONDS),
  ],
  "dt converted to milliseconds by mistake": [
    "wrong-units",
    game("{ x: 1, v: 0 }", "const d = dt * 1000; s.v -= (40 * s.x + 4 * s.v) * d; s.x += s.v * d;"),
  ],
  "seconds passed to code with a minimum dt of 1 ms": [
    "wrong-units",
    game("{ x: 0 }", "s.x += 0.25 * Math.max(deltaMs, 1);", { dt: "deltaMs" }),
    ONE_LINE_FIX,
  ],
  "a fire timer that resets to 0": [
    "dropped-remainder",
    game("{ t: 0, shots: 0 }", "s.t += dt; if (s.t >= 0.11) { s.t = 0; s.shots++; }"),
    ONE_LINE_FIX,
  ],
  "a cooldown that resets to its full length": [
    "dropped-remainder",
    game("{ left: 0, shots: 0 }", "s.left -= dt; if (s.left <= 0) { s.left = 0.18; s.shots++; }"),
  ],
  "a timer whose interval is a whole number of frames": [
    "dropped-remainder",
    game("{ t: 0, frame: 0 }", "s.t += dt; if (s.t >= 0.1) { s.t = 0; s.frame = (s.frame + 1) % 4; }"),
  ],
  "a slow timer": [
    "dropped-remainder",
    game("{ t: 0, waves: 0 }", "s.t += dt; if (s.t > 0.71) { s.t = 0; s.waves++; }"),
    ONE_LINE_FIX,
  ],
  "a blink timer that read() hides": [
    "dropped-remainder",
    game("{ t: 0, on: true }", "s.t += dt; if (s.t >= 0.08) { s.t = 0; s.on = !s.on; }", { read: "s.on" }),
  ],
  "a timer in milliseconds": [
    "dropped-remainder",
    game("{ t: 0, shots: 0 }", "s.t += ms; if (s.t >= 120) { s.t = 0; s.shots++; }", IN_MILLISECONDS),
    ONE_LINE_FIX,
  ],
  "a frame limiter": [
    "dropped-remainder",
    game("{ last: 0, x: 0 }", "if (time - s.last < 1 / 61) return; s.last = time; s.x += 2;"),
  ],
  "a limiter that uses performance.now": [
    "dropped-remainder",
    game(
      "{ last: performance.now(), moves: 0 }",
      "if (performance.now() - s.last >= 90) { s.last = performance.now(); s.moves++; }",
    ),
    NO_FIX,
  ],
  "one step a frame at most": [
    "no-catch-up",
    game("{ t: 0, x: 0 }", "s.t += dt; if (s.t >= 0.016) { s.t %= 0.016; s.x += 2; }"),
  ],
  "a per-frame probability": [
    "per-frame-chance",
    game("{ n: 0 }", "if (Math.random() < 0.05) s.n++;"),
    ONE_LINE_FIX,
  ],
  "a small per-frame probability": [
    "per-frame-chance",
    game("{ n: 0 }", "if (Math.random() < 0.002) s.n++;"),
    ONE_LINE_FIX,
  ],
  "a per-frame probability of dying": [
    "per-frame-chance",
    game("{ alive: true, x: 0 }", "if (Math.random() > 0.99) s.alive = false;"),
  ],
  "random spawns per frame": [
    "per-frame-chance",
    game(
      "{ foes: [] }",
      "if (Math.random() < 0.04) s.foes.push({ x: 0, y: Math.random() }); for (const foe of s.foes) foe.x += 40 * dt;",
    ),
    ONE_LINE_FIX,
  ],
  "a per-frame probability with a custom generator": [
    "per-frame-chance",
    game("{ n: 0, roll: generator(7) }", "if (s.roll() < 0.06) s.n++;", { preamble: OWN_RANDOM }),
    ONE_LINE_FIX,
  ],
  "a per-frame probability with a seed in the state": [
    "per-frame-chance",
    game("{ n: 0, seed: 7 }", "s.seed = (s.seed * 16807) % 2147483647; if (s.seed % 100 < 8) s.n++;"),
  ],
  "a random walk": ["per-frame-chance", game("{ x: 0 }", "s.x += Math.random() - 0.5;")],
  "pixels floored": ["rounding", game("{ x: 0 }", "s.x = Math.floor(s.x + 150 * dt);"), ONE_LINE_FIX],
  "pixels rounded": ["rounding", game("{ x: 0 }", "s.x += Math.round(200 * dt);"), ONE_LINE_FIX],
  "pixels rounded up": ["rounding", game("{ x: 0 }", "s.x += Math.ceil(45 * dt);"), ONE_LINE_FIX],
  "pixels floored going left": [
    "rounding",
    game("{ x: 500 }", "s.x = Math.floor(s.x - 70 * dt);"),
    ONE_LINE_FIX,
  ],
  "smoothing in whole pixels": ["rounding", game("{ x: 0 }", "s.x = Math.round(decay(s.x, 300, 4, dt));")],
  "dt in whole milliseconds": [
    "rounding",
    game("{ x: 0 }", "s.x += 0.1 * Math.floor(dt * 1000);"),
    ONE_LINE_FIX,
  ],
  "a rounded number of steps": [
    "rounding",
    game("{ x: 0 }", "for (let n = Math.round(dt * 60); n > 0; n--) s.x += 2;"),
  ],
  "at least one step": [
    "rounding",
    game("{ x: 0 }", "for (let n = Math.max(1, Math.round(dt * 60)); n > 0; n--) s.x += 2;"),
  ],
  "movement ignored below a threshold": [
    "rounding",
    game("{ x: 0 }", "const move = 50 * dt; if (move > 0.5) s.x += move;"),
  ],
  "a short frame skipped": ["rounding", game("{ x: 0 }", "if (dt < 0.01) return; s.x += 90 * dt;")],
  "a velocity zeroed below a threshold": [
    "rounding",
    game("{ x: 0, v: 0 }", "s.v += 10 * dt; if (s.v < 0.1) s.v = 0; s.x += s.v * dt;"),
  ],
  "an input flag cleared every frame": [
    "input-per-frame",
    game(
      "{ shots: 0, fire: false, due: stepper() }",
      "for (let n = s.due(dt); n > 0; n--) if (s.fire) s.shots++; s.fire = false;",
      withInputs(TAP_TIMES, "s.fire = true;", STEPPER),
    ),
  ],
  "a jump that a frame with no step misses": [
    "input-per-frame",
    game(
      "{ y: 0, vy: 0, go: false, due: stepper() }",
      "for (let n = s.due(dt); n > 0; n--) { if (s.go && s.y === 0) s.vy = 3; s.vy -= 0.4; s.y = Math.max(s.y + s.vy, 0); if (s.y === 0) s.vy = 0; } s.go = false;",
      withInputs(TAP_TIMES, "s.go = true;", STEPPER),
    ),
  ],
  "an input flag that two steps read": [
    "input-per-frame",
    game(
      "{ shots: 0, fire: false, due: stepper() }",
      "const due = s.due(dt); for (let n = due; n > 0; n--) if (s.fire) s.shots++; if (due > 0) s.fire = false;",
      withInputs(TAP_TIMES, "s.fire = true;", STEPPER),
    ),
  ],
  "an input flag with 50 Hz fixed steps": [
    "input-per-frame",
    game(
      "{ shots: 0, fire: false, due: stepper(0.02) }",
      "for (let n = s.due(dt); n > 0; n--) if (s.fire) s.shots++; s.fire = false;",
      withInputs(TAP_TIMES, "s.fire = true;", STEPPER),
    ),
    NO_FIX,
  ],
  ...Object.fromEntries(
    [0.2, 0.305, 0.41, 0.5].map((time) => [
      `one jump at ${time} s that a frame may miss`,
      [
        "input-per-frame",
        game(
          "{ y: 0, vy: 0, go: false, due: stepper() }",
          "for (let n = s.due(dt); n > 0; n--) { if (s.go && s.y === 0) s.vy = 5; s.vy -= 0.2; s.y = Math.max(s.y + s.vy, 0); if (s.y === 0) s.vy = 0; } s.go = false;",
          withInputs([time], "s.go = true;", STEPPER),
        ),
      ],
    ]),
  ),
  "a kick that two steps apply": [
    "input-per-frame",
    game(
      "{ x: 0, v: 0, go: false, due: stepper() }",
      "const due = s.due(dt); for (let n = due; n > 0; n--) { if (s.go) s.v += 5; s.v *= 0.97; s.x += s.v; } if (due > 0) s.go = false;",
      withInputs([0.41], "s.go = true;", STEPPER),
    ),
  ],
  "a toggle that two steps flip": [
    "input-per-frame",
    game(
      "{ on: false, go: false, due: stepper() }",
      "for (let n = s.due(dt); n > 0; n--) if (s.go) s.on = !s.on; s.go = false;",
      withInputs([0.41], "s.go = true;", STEPPER),
    ),
  ],
  "a tap inside one frame": [
    "input-per-frame",
    game(
      "{ taps: 0, held: false, was: false }",
      "if (s.held && !s.was) s.taps++; s.was = s.held;",
      withInputs([0.505, 0.53, 1.005, 1.03], 's.held = event === "down";'),
    ),
    NO_FIX,
  ],
  "a lerp times dt": ["first-order", game("{ x: 0 }", "s.x += (100 - s.x) * 8 * dt;"), ONE_LINE_FIX],
  "a fast lerp times dt": ["first-order", game("{ x: 0 }", "s.x += (100 - s.x) * 20 * dt;"), ONE_LINE_FIX],
  "a jump with Euler integration": [
    "first-order",
    game("{ y: 0, vy: 9 }", "s.vy -= 20 * dt; s.y += s.vy * dt; if (s.y < 0) { s.y = 0; s.vy = 0; }"),
  ],
  "a fall with Euler integration": [
    "first-order",
    game("{ y: 0, vy: 0 }", "s.vy -= 10 * dt; s.y += s.vy * dt;"),
  ],
  "a jump with Euler integration, on a press": [
    "first-order",
    game(
      "{ y: 0, vy: 0 }",
      "s.vy -= 20 * dt; s.y += s.vy * dt; if (s.y < 0) { s.y = 0; s.vy = 0; }",
      withInputs([0.313], "s.vy = 8;"),
    ),
  ],
  "a stiff spring": [
    "instability",
    game("{ x: 1, v: 0 }", "s.v -= (5000 * s.x + 6 * s.v) * dt; s.x += s.v * dt;"),
  ],
  "a very stiff spring": [
    "instability",
    game("{ x: 1, v: 0 }", "s.v -= (40000 * s.x + 6 * s.v) * dt; s.x += s.v * dt;"),
  ],
  "friction times dt": ["instability", game("{ x: 0, v: 90 }", "s.v *= 52 * dt; s.x += s.v * dt;")],
  "an update with no parameters": [
    "dt-missing",
    "let x = 0;\nfunction update() {\n  x += 2;\n}",
    ONE_LINE_FIX,
  ],
  "a dt clamp below the slowest frame": ["dt-clamped", game("{ x: 0 }", "s.x += 100 * Math.min(dt, 0.02);")],
  "tunnelling through a thin wall": [
    "tunnelling",
    game("{ x: 0, v: 300 }", "s.x += s.v * dt; if (s.x > 103 && s.x < 107) s.v = 0;"),
  ],
  "movement without dt, and an unrelated lerp": [
    "dt-missing,per-frame-smoothing",
    game("{ x: 0, zoom: 1 }", "s.x += 2; s.zoom += (2 - s.zoom) * 0.05;"),
    ONE_LINE_FIX,
  ],
  "a lerp toward movement without dt": [
    "dt-missing,per-frame-smoothing",
    game("{ x: 0, camera: 0 }", "s.x += 2; s.camera += (s.x - s.camera) * 0.1;"),
  ],
  "three bugs at once": [
    "dropped-remainder,per-frame-chance,rounding",
    game(
      "{ t: 0, shots: 0, foes: 0, x: 0 }",
      "s.t += dt; if (s.t >= 0.11) { s.t = 0; s.shots++; } if (Math.random() < 0.05) s.foes++; s.x = Math.floor(s.x + 150 * dt);",
    ),
  ],
};
