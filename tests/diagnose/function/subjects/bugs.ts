// Subjects with each kind of fault. Their causes are model-labelled.
import { FLY, game, MS, OWN_RANDOM, pressed, STEPPER, TAPS } from "./game.ts";

/** The kinds of its causes, its text, and whether each has a cure of one line, or "none" to paste. */
export const BUGS = {
  "a walk in frames": ["dt-missing", game("{ x: 5 }", "s.x += 3;"), true],
  "a walk at a speed of its own": [
    "dt-missing",
    game("{ x: 0, dir: -1, speed: 2.5 }", "s.x += s.dir * s.speed;"),
    true,
  ],
  "a fade that ends": [
    "dt-missing",
    game("{ alpha: 1 }", "s.alpha -= 0.02; if (s.alpha < 0) s.alpha = 0;"),
    true,
  ],
  "a walk while a key is held": [
    "dt-missing",
    game("{ x: 0, held: false }", "if (s.held) s.x += 4;", pressed([0.5, 1.5], 's.held = event === "down";')),
    true,
  ],
  "a late dash": ["dt-missing", game("{ x: 0 }", "if (time > 1.2 && time < 1.5) s.x += 9;"), true],
  growth: ["dt-missing", game("{ size: 1 }", "s.size *= 1.01;"), true],
  "a jump in frames": ["dt-missing", game("{ y: 0, vy: 9 }", "s.vy -= 0.3; s.y += s.vy;")],
  "a jump in whole pixels": [
    "dt-missing",
    game("{ y: 300, vy: -20 }", "s.y += s.vy; s.vy += 1; if (s.y > 300) { s.y = 300; s.vy = 0; }"),
  ],
  "a jump with air friction": [
    "dt-missing",
    game("{ y: 0, vy: 15 }", "s.vy = (s.vy - 0.6) * 0.98; s.y += s.vy;"),
  ],
  "a jump whose speed is unread": [
    "dt-missing",
    game("{ y: 0, vy: 9 }", "s.vy -= 0.3; s.y += s.vy;", { read: "s.y" }),
  ],
  "a jump on a press": [
    "dt-missing",
    game(
      "{ y: 0, vy: 0 }",
      "s.vy -= 0.5; s.y += s.vy; if (s.y < 0) { s.y = 0; s.vy = 0; }",
      pressed([0.41], "s.vy = 10;"),
    ),
  ],
  "a spring in frames": [
    "dt-missing",
    game("{ x: 0, v: 0 }", "s.v += (100 - s.x) * 0.1; s.v *= 0.8; s.x += s.v;"),
  ],
  "an overdamped spring in frames": [
    "dt-missing",
    game("{ x: 0, v: 0 }", "s.v += (100 - s.x) * 0.02; s.v *= 0.5; s.x += s.v;"),
  ],
  "a slide in frames": ["dt-missing", game("{ x: 0, v: 12 }", "s.v *= 0.93; s.x += s.v;")],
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
  "a lerp": ["per-frame-smoothing", game("{ x: 0 }", "s.x += (640 - s.x) * 0.08;"), true],
  "a lerp to a field": [
    "per-frame-smoothing",
    game("{ zoom: 1, wanted: 3 }", "s.zoom = lerp(s.zoom, s.wanted, 0.2);"),
    true,
  ],
  "a lerp in milliseconds": ["per-frame-smoothing", game("{ x: 0 }", "s.x = lerp(s.x, 50, 0.1);", MS), true],
  "a lerp of a number": [
    "per-frame-smoothing",
    "const init = () => 0;\nfunction update(x) {\n  return lerp(x, 10, 0.1);\n}",
    true,
  ],
  "a lerp of each item": [
    "per-frame-smoothing",
    game(
      "{ dots: Array.from({ length: 9 }, (_, i) => ({ x: 0, home: i + 1 })) }",
      "for (let i = 0; i < 9; i++) s.dots[i].x += (s.dots[i].home - s.dots[i].x) * 0.1;",
    ),
    true,
  ],
  "a camera after a runner": [
    "per-frame-smoothing",
    game(
      "{ player: { x: 0 }, camera: { x: 0 } }",
      "s.player.x += 200 * dt; s.camera.x += (s.player.x - s.camera.x) * 0.1;",
    ),
  ],
  "a lerp that snaps at the end": [
    "per-frame-smoothing",
    game("{ x: 0 }", "s.x = Math.abs(80 - s.x) < 0.5 ? 80 : lerp(s.x, 80, 0.15);"),
    true,
  ],
  "a lerp to random places": [
    "per-frame-smoothing",
    game(
      "{ x: 0, to: Math.random() * 100 - 50, wait: 0.7 }",
      "if ((s.wait -= dt) < 0) { s.wait += 0.7; s.to = Math.random() * 100 - 50; } s.x = lerp(s.x, s.to, 0.1);",
    ),
  ],
  "friction alone": ["per-frame-smoothing", game("{ spin: 20 }", "s.spin *= 0.96;"), true],
  "friction under a right position": [
    "per-frame-smoothing",
    game("{ x: 0, v: 300 }", "s.v *= 0.9; s.x += s.v * dt;"),
  ],
  "dt twice": ["dt-twice", game("{ x: 0 }", "const move = 600 * dt; s.x += move * dt;"), true],
  "dt twice, through a field": ["dt-twice", game("{ x: 0, v: 0 }", "s.v = 600 * dt; s.x += s.v * dt;")],
  "an impulse": [
    "impulse-times-dt",
    game("{ y: 0, vy: 0, go: true }", `if (s.go) s.vy += 480 * dt; s.go = false; ${FLY}`),
  ],
  "an impulse on a press": [
    "impulse-times-dt",
    game(
      "{ y: 0, vy: 0, go: false }",
      `if (s.go && s.y === 0) s.vy = 400 * dt; s.go = false; ${FLY}`,
      pressed([0.37], "s.go = true;"),
    ),
  ],
  "a knock with friction": [
    "impulse-times-dt",
    game(
      "{ x: 0, v: 0, hit: false }",
      "if (time > 0.6 && !s.hit) { s.v -= 900 * dt; s.hit = true; } s.v *= Math.exp(-4 * dt); s.x += s.v * dt;",
    ),
  ],
  "damage for each hit": [
    "impulse-times-dt",
    game("{ hp: 100, t: 0 }", "s.t += dt; if (s.t >= 0.43) { s.t -= 0.43; s.hp -= 600 * dt; }"),
  ],
  "an impulse whose speed is unread": [
    "impulse-times-dt",
    game("{ y: 0, vy: 0, go: true }", `if (s.go) s.vy += 480 * dt; s.go = false; ${FLY}`, { read: "s.y" }),
  ],
  "milliseconds to a spring": [
    "wrong-units",
    game("{ x: 1, v: 0 }", "s.v -= (90 * s.x + 3 * s.v) * ms; s.x += s.v * ms;", MS),
  ],
  "milliseconds to a lerp": ["wrong-units", game("{ x: 0 }", "s.x += (100 - s.x) * 1.5 * ms;", MS)],
  "milliseconds under a clamp": ["wrong-units", game("{ x: 0 }", "s.x += 80 * Math.min(ms, 0.1);", MS), true],
  "milliseconds to a timer": [
    "wrong-units",
    game("{ t: 0, shots: 0 }", "s.t += ms; if (s.t >= 0.25) { s.t = 0; s.shots++; }", MS),
  ],
  "milliseconds made on the way": [
    "wrong-units",
    game("{ x: 1, v: 0 }", "const d = dt * 1000; s.v -= (40 * s.x + 4 * s.v) * d; s.x += s.v * d;"),
  ],
  "seconds to a floor of 1 ms": [
    "wrong-units",
    game("{ x: 0 }", "s.x += 0.25 * Math.max(deltaMs, 1);", { dt: "deltaMs" }),
    true,
  ],
  "a gun's timer": [
    "dropped-remainder",
    game("{ t: 0, shots: 0 }", "s.t += dt; if (s.t >= 0.11) { s.t = 0; s.shots++; }"),
    true,
  ],
  "a cooldown set back": [
    "dropped-remainder",
    game("{ left: 0, shots: 0 }", "s.left -= dt; if (s.left <= 0) { s.left = 0.18; s.shots++; }"),
  ],
  "a timer of round length": [
    "dropped-remainder",
    game("{ t: 0, frame: 0 }", "s.t += dt; if (s.t >= 0.1) { s.t = 0; s.frame = (s.frame + 1) % 4; }"),
  ],
  "a slow timer": [
    "dropped-remainder",
    game("{ t: 0, waves: 0 }", "s.t += dt; if (s.t > 0.71) { s.t = 0; s.waves++; }"),
    true,
  ],
  "a blink's timer": [
    "dropped-remainder",
    game("{ t: 0, on: true }", "s.t += dt; if (s.t >= 0.08) { s.t = 0; s.on = !s.on; }", { read: "s.on" }),
  ],
  "a timer in milliseconds": [
    "dropped-remainder",
    game("{ t: 0, shots: 0 }", "s.t += ms; if (s.t >= 120) { s.t = 0; s.shots++; }", MS),
    true,
  ],
  "a throttle": [
    "dropped-remainder",
    game("{ last: 0, x: 0 }", "if (time - s.last < 1 / 61) return; s.last = time; s.x += 2;"),
  ],
  "a throttle by the wall clock": [
    "dropped-remainder",
    game(
      "{ last: performance.now(), moves: 0 }",
      "if (performance.now() - s.last >= 90) { s.last = performance.now(); s.moves++; }",
    ),
    "none",
  ],
  "one step a frame at most": [
    "dropped-remainder",
    game("{ t: 0, x: 0 }", "s.t += dt; if (s.t >= 0.016) { s.t %= 0.016; s.x += 2; }"),
  ],
  "a chance": ["per-frame-chance", game("{ n: 0 }", "if (Math.random() < 0.05) s.n++;"), true],
  "a rare chance": ["per-frame-chance", game("{ n: 0 }", "if (Math.random() < 0.002) s.n++;"), true],
  "a chance of an end": [
    "per-frame-chance",
    game("{ alive: true, x: 0 }", "if (Math.random() > 0.99) s.alive = false;"),
  ],
  "spawns by chance": [
    "per-frame-chance",
    game(
      "{ foes: [] }",
      "if (Math.random() < 0.04) s.foes.push({ x: 0, y: Math.random() }); for (const foe of s.foes) foe.x += 40 * dt;",
    ),
    true,
  ],
  "a chance from its own generator": [
    "per-frame-chance",
    game("{ n: 0, roll: generator(7) }", "if (s.roll() < 0.06) s.n++;", { more: OWN_RANDOM }),
    true,
  ],
  "a chance from a seed in the state": [
    "per-frame-chance",
    game("{ n: 0, seed: 7 }", "s.seed = (s.seed * 16807) % 2147483647; if (s.seed % 100 < 8) s.n++;"),
  ],
  "a random walk": ["per-frame-chance", game("{ x: 0 }", "s.x += Math.random() - 0.5;")],
  "pixels cut": ["rounding", game("{ x: 0 }", "s.x = Math.floor(s.x + 150 * dt);"), true],
  "pixels rounded": ["rounding", game("{ x: 0 }", "s.x += Math.round(200 * dt);"), true],
  "pixels rounded up": ["rounding", game("{ x: 0 }", "s.x += Math.ceil(45 * dt);"), true],
  "pixels floored going left": ["rounding", game("{ x: 500 }", "s.x = Math.floor(s.x - 70 * dt);"), true],
  "an ease in whole pixels": ["rounding", game("{ x: 0 }", "s.x = Math.round(decay(s.x, 300, 4, dt));")],
  "dt in whole milliseconds": ["rounding", game("{ x: 0 }", "s.x += 0.1 * Math.floor(dt * 1000);"), true],
  "steps rounded": ["rounding", game("{ x: 0 }", "for (let n = Math.round(dt * 60); n > 0; n--) s.x += 2;")],
  "at least one step": [
    "rounding",
    game("{ x: 0 }", "for (let n = Math.max(1, Math.round(dt * 60)); n > 0; n--) s.x += 2;"),
  ],
  "a move under a minimum": [
    "rounding",
    game("{ x: 0 }", "const move = 50 * dt; if (move > 0.5) s.x += move;"),
  ],
  "a short frame skipped": ["rounding", game("{ x: 0 }", "if (dt < 0.01) return; s.x += 90 * dt;")],
  "a speed under a minimum": [
    "rounding",
    game("{ x: 0, v: 0 }", "s.v += 10 * dt; if (s.v < 0.1) s.v = 0; s.x += s.v * dt;"),
  ],
  "a flag cleared each frame": [
    "input-per-frame",
    game(
      "{ shots: 0, fire: false, due: stepper() }",
      "for (let n = s.due(dt); n > 0; n--) if (s.fire) s.shots++; s.fire = false;",
      pressed(TAPS, "s.fire = true;", STEPPER),
    ),
  ],
  "a jump that a frame with no step misses": [
    "input-per-frame",
    game(
      "{ y: 0, vy: 0, go: false, due: stepper() }",
      "for (let n = s.due(dt); n > 0; n--) { if (s.go && s.y === 0) s.vy = 3; s.vy -= 0.4; s.y = Math.max(s.y + s.vy, 0); if (s.y === 0) s.vy = 0; } s.go = false;",
      pressed(TAPS, "s.go = true;", STEPPER),
    ),
  ],
  "a flag that two steps read": [
    "input-per-frame",
    game(
      "{ shots: 0, fire: false, due: stepper() }",
      "const due = s.due(dt); for (let n = due; n > 0; n--) if (s.fire) s.shots++; if (due > 0) s.fire = false;",
      pressed(TAPS, "s.fire = true;", STEPPER),
    ),
  ],
  "a flag under steps of 50 Hz": [
    "input-per-frame",
    game(
      "{ shots: 0, fire: false, due: stepper(0.02) }",
      "for (let n = s.due(dt); n > 0; n--) if (s.fire) s.shots++; s.fire = false;",
      pressed(TAPS, "s.fire = true;", STEPPER),
    ),
    "none",
  ],
  ...Object.fromEntries(
    [0.2, 0.305, 0.41, 0.5].map((time) => [
      `one jump at ${time} s that a frame may miss`,
      [
        "input-per-frame",
        game(
          "{ y: 0, vy: 0, go: false, due: stepper() }",
          "for (let n = s.due(dt); n > 0; n--) { if (s.go && s.y === 0) s.vy = 5; s.vy -= 0.2; s.y = Math.max(s.y + s.vy, 0); if (s.y === 0) s.vy = 0; } s.go = false;",
          pressed([time], "s.go = true;", STEPPER),
        ),
      ],
    ]),
  ),
  "a kick that two steps give": [
    "input-per-frame",
    game(
      "{ x: 0, v: 0, go: false, due: stepper() }",
      "const due = s.due(dt); for (let n = due; n > 0; n--) { if (s.go) s.v += 5; s.v *= 0.97; s.x += s.v; } if (due > 0) s.go = false;",
      pressed([0.41], "s.go = true;", STEPPER),
    ),
  ],
  "a switch that two steps throw": [
    "input-per-frame",
    game(
      "{ on: false, go: false, due: stepper() }",
      "for (let n = s.due(dt); n > 0; n--) if (s.go) s.on = !s.on; s.go = false;",
      pressed([0.41], "s.go = true;", STEPPER),
    ),
  ],
  "a tap inside one frame": [
    "input-per-frame",
    game(
      "{ taps: 0, held: false, was: false }",
      "if (s.held && !s.was) s.taps++; s.was = s.held;",
      pressed([0.505, 0.53, 1.005, 1.03], 's.held = event === "down";'),
    ),
    "none",
  ],
  "a lerp times dt": ["first-order", game("{ x: 0 }", "s.x += (100 - s.x) * 8 * dt;"), true],
  "a quick lerp times dt": ["first-order", game("{ x: 0 }", "s.x += (100 - s.x) * 20 * dt;"), true],
  "Euler's jump": [
    "first-order",
    game("{ y: 0, vy: 9 }", "s.vy -= 20 * dt; s.y += s.vy * dt; if (s.y < 0) { s.y = 0; s.vy = 0; }"),
  ],
  "Euler's fall": ["first-order", game("{ y: 0, vy: 0 }", "s.vy -= 10 * dt; s.y += s.vy * dt;")],
  "Euler's jump on a press": [
    "first-order",
    game(
      "{ y: 0, vy: 0 }",
      "s.vy -= 20 * dt; s.y += s.vy * dt; if (s.y < 0) { s.y = 0; s.vy = 0; }",
      pressed([0.313], "s.vy = 8;"),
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
  "a walk with no state or dt": ["dt-missing", "let x = 0;\nfunction update() {\n  x += 2;\n}", true],
  "a tight clamp": ["unknown", game("{ x: 0 }", "s.x += 100 * Math.min(dt, 0.02);")],
  "a thin wall": [
    "unknown",
    game("{ x: 0, v: 300 }", "s.x += s.v * dt; if (s.x > 103 && s.x < 107) s.v = 0;"),
  ],
  "a walk and a lerp": [
    "dt-missing,per-frame-smoothing",
    game("{ x: 0, zoom: 1 }", "s.x += 2; s.zoom += (2 - s.zoom) * 0.05;"),
    true,
  ],
  "a lerp after a walk": [
    "dt-missing,per-frame-smoothing",
    game("{ x: 0, camera: 0 }", "s.x += 2; s.camera += (s.x - s.camera) * 0.1;"),
  ],
  "three at once": [
    "dropped-remainder,per-frame-chance,rounding",
    game(
      "{ t: 0, shots: 0, foes: 0, x: 0 }",
      "s.t += dt; if (s.t >= 0.11) { s.t = 0; s.shots++; } if (Math.random() < 0.05) s.foes++; s.x = Math.floor(s.x + 150 * dt);",
    ),
  ],
};
