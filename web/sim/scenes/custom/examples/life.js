// Particle life. Each of four kinds is drawn to some
// kinds and flees others, and creatures come of it.
const strength = param(16, 0, 30);
const size = Math.sqrt(count) / 4;
wrap(-size, size, -size, size);

const PULL = [
  [0.5, 0.6, -0.6, -0.2],
  [-0.4, 0.45, 0.6, -0.5],
  [-0.2, -0.4, 0.5, 0.6],
  [0.6, -0.3, -0.4, 0.4],
];
const COLOURS = [
  [1, 0.35, 0.4], [1, 0.8, 0.3],
  [0.3, 0.95, 0.7], [0.4, 0.55, 1],
];

function start(b) {
  b.x = size * (2 * random() - 1);
  b.y = size * (2 * random() - 1);
  const patch = 10 * noise(b.x / 9, b.y / 9);
  b.kind = Math.floor(patch + random()) % 4;
  const [red, green, blue] = COLOURS[b.kind];
  paint(b, red, green, blue);
}

neighbours(1.5, (b, other, dx, dy) => {
  const gap = Math.sqrt(dx * dx + dy * dy) + 1e-6;
  const liking = PULL[b.kind][other.kind];
  // Every kind is repelled when very close.
  const pull = gap < 0.5
    ? 10 * gap - 5
    : liking * (1 - 2 * Math.abs(gap - 1));
  b.pullX += dx * (pull / gap);
  b.pullY += dy * (pull / gap);
});

function force(b) {
  b.ax = strength * b.pullX;
  b.ay = strength * b.pullY;
}

function update(b, dt) {
  // The bug: friction takes 20% in a step of any length.
  const kept = 0.8;
  // Fix: const kept = 0.8 ** (60 * dt);
  b.vx *= kept;
  b.vy *= kept;
}
