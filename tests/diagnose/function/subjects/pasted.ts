// Game code in the forms that people paste it. Each entry is the expected cause or verdict, and the code. They are model-labelled.

const KEYS = "const keys = { left: false, right: false };\nconst player = { x: 0, y: 0, speed: 4 };";
const BIRD = `let frame = 0, pipes = [], score = 0;
const bird = { y: 200, vy: 0 };`;

export const PASTED = {
  "movement behind a key": [
    "dt-missing",
    `${KEYS}\nfunction update(dt) {\n  if (keys.right) player.x += player.speed;\n}`,
  ],
  "correct movement behind two keys": [
    "close",
    `${KEYS}\nfunction update(dt) {\n  if (keys.right) player.x += player.speed * dt;\n  if (keys.left) player.x -= player.speed * dt;\n}`,
  ],
  "movement behind a key, beside correct motion": [
    "dt-missing",
    `const held = new Set();\nlet x = 0;\nfunction update(dt) {\n  x += 10 * dt;\n  if (held.has("ArrowLeft")) x -= 3;\n}`,
  ],
  "movement after an early return": [
    "dt-missing",
    `let x = 0, isDown = false;\nfunction update(dt) {\n  if (!isDown) return;\n  x += 3;\n}`,
  ],
  "a bug that starts after 3 s": [
    "dt-missing",
    "let t = 0, x = 0;\nfunction update(dt) {\n  t += dt;\n  x += 5 * dt;\n  if (t > 3) x += 2;\n}",
  ],
  "a lerp that starts after 12 s": [
    "per-frame-smoothing",
    "let t = 0, zoom = 1;\nfunction update(dt) {\n  t += dt;\n  if (t > 12) zoom += (2 - zoom) * 0.1;\n}",
  ],
  "correct motion that starts after 3 s": [
    "close",
    "let t = 0, x = 0;\nfunction update(dt) {\n  t += dt;\n  if (t > 3) x += 20 * dt;\n}",
  ],
  "a bug behind a timer in milliseconds": [
    "dt-missing",
    "let timer = 0, x = 0;\nfunction update(dt) {\n  timer += dt;\n  if (timer > 1000) x += 2;\n}",
  ],
  "a timer in milliseconds that drops its remainder": [
    "dropped-remainder",
    "const INTERVAL = 220;\nlet timer = 0, shots = 0;\nfunction update(deltaTime) {\n  timer += deltaTime;\n  if (timer > INTERVAL) {\n    timer = 0;\n    shots++;\n  }\n}",
  ],
  "a bug behind setTimeout": [
    "dt-missing",
    "let started = false, x = 0;\nsetTimeout(() => { started = true; }, 4000);\nfunction update(dt) {\n  if (started) x += 2;\n}",
  ],
  "a per-frame line that nothing reaches": [
    "inconclusive",
    "let score = 0, x = 0;\nconst boss = { y: 0 };\nfunction update(dt) {\n  x += 5 * dt;\n  if (score > 100) boss.y += 2;\n}",
  ],
  "a bouncing ball": [
    "dt-missing",
    "const ball = { y: 0, vy: 0 };\nfunction update() {\n  ball.vy += 0.5;\n  ball.y += ball.vy;\n  if (ball.y > 400) {\n    ball.y = 400;\n    ball.vy *= -0.8;\n  }\n}",
  ],
  "a ball that bounces between two walls": [
    "dt-missing",
    "let x = 50, dx = 4;\nfunction update() {\n  x += dx;\n  if (x > 100 || x < 0) dx = -dx;\n}",
  ],
  "a bouncing ball with dt": [
    "first-order",
    "const ball = { y: 0, vy: 0 };\nfunction update(dt) {\n  ball.vy += 980 * dt;\n  ball.y += ball.vy * dt;\n  if (ball.y > 400) {\n    ball.y = 400;\n    ball.vy *= -0.8;\n  }\n}",
  ],
  "a bird game that spawns on every 90th frame": [
    "dt-missing",
    `${BIRD}\nfunction update(dt) {\n  frame++;\n  if (frame % 90 === 0) pipes.push({ x: 400, gap: 100 + Math.random() * 200 });\n  for (const pipe of pipes) pipe.x -= 120 * dt;\n}`,
  ],
  "a Phaser scene's functions": [
    "dt-missing",
    "function create() {\n  this.ship = this.add.image(0, 0, 'ship');\n}\nfunction update(time, delta) {\n  this.ship.x += 2;\n}",
  ],
  "a correct Phaser scene class": [
    "close",
    "class Main extends Phaser.Scene {\n  create() {\n    this.ship = this.add.image(0, 0, 'ship');\n    this.cursors = this.input.keyboard.createCursorKeys();\n  }\n  update(time, delta) {\n    if (this.cursors.left.isDown) this.ship.x -= 0.2 * delta;\n  }\n}",
  ],
  "a lone class": [
    "per-frame-smoothing",
    "class Camera {\n  constructor(x) {\n    this.x = x;\n  }\n  update(dt) {\n    this.x += (100 - this.x) * 0.1;\n  }\n}",
  ],
  "a correct exported class in TypeScript": [
    "close",
    "export default class Ship {\n  private x = 0;\n  constructor(private speed: number) {}\n  update(dt: number): void {\n    this.x += this.speed * dt;\n  }\n}",
  ],
  "an object's method": [
    "dt-missing",
    "const enemy = {\n  x: 0,\n  update(dt) {\n    this.x += 3;\n  },\n};",
  ],
  "code that touches window": [
    "dt-missing",
    "let x = window.innerWidth / 2;\nconst keys = {};\nwindow.addEventListener('keydown', (e) => { keys[e.key] = true; });\nfunction update(dt) {\n  if (keys['ArrowLeft']) x -= 5;\n}",
  ],
  "a whole loop with a canvas": [
    "dt-missing",
    "const pen = document.querySelector('canvas').getContext('2d');\nlet x = 0;\nfunction loop() {\n  x += 2;\n  pen.fillRect(x, 0, 9, 9);\n  requestAnimationFrame(loop);\n}\nloop();",
  ],
  "a correct whole loop": [
    "close",
    "let x = 0, last = 0, dt = 0;\nfunction loop(now) {\n  dt = (now - last) / 1000;\n  last = now;\n  x += 90 * dt;\n  requestAnimationFrame(loop);\n}\nrequestAnimationFrame(loop);",
  ],
  "a correct loop with an FPS counter and a key handler": [
    "close",
    "let x = 0, last = 0, frames = 0, fps = 0, held = false;\nonkeydown = () => { held = true; };\nfunction loop(now) {\n  x += 0.09 * (now - last);\n  last = now;\n  frames++;\n  fps = frames / (now / 1000 + 1);\n  requestAnimationFrame(loop);\n}\nrequestAnimationFrame(loop);",
  ],
  "a frame count that feeds a meter and the game": [
    "dt-missing",
    "let x = 0, frames = 0, fps = 0;\nfunction update(dt) {\n  frames++;\n  fps = frames / 2;\n  x = 3 * frames;\n}",
  ],
  "a count of frames that is only declared beside a meter": [
    "dt-missing",
    "let fps = 0, score = 5, x = 0;\nfunction update(dt) {\n  x += dt;\n  score++;\n}",
  ],
  "a three.js loop": [
    "dt-missing",
    "import * as THREE from 'three';\nconst clock = new THREE.Clock(), cube = new THREE.Mesh();\nfunction animate() {\n  requestAnimationFrame(animate);\n  cube.rotation.x += 0.6 * clock.getDelta();\n  cube.rotation.y += 0.01;\n}\nanimate();",
  ],
  "motion that is timed by new Date()": [
    "close",
    "const start = new Date();\nlet x = 0;\nfunction update() {\n  x = (new Date() - start) / 10;\n}",
  ],
};
