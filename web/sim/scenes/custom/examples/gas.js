// A gas that freezes. Its atoms have the Lennard-Jones
// force, and as they cool they stick into crystals.
const temperature = param(0.1, 0, 2);
const side = Math.ceil(Math.sqrt(count));
const size = 0.75 * side;
wrap(-size, size, -size, size);

function start(b) {
  const row = Math.floor(b.index / side);
  const column = b.index % side;
  b.x = 1.5 * column + 0.4 * random() - size;
  b.y = 1.5 * row + 0.4 * random() - size;
  const swirl = 16 * noise(b.x / 40, b.y / 40);
  b.vx = 2.5 * Math.cos(swirl) + 2 * random() - 1;
  b.vy = 2.5 * Math.sin(swirl) + 2 * random() - 1;
  b.radius = 0.62;
}

neighbours(2.5, (b, other, dx, dy) => {
  // The repulsion is capped, so a long step is safe.
  const inverse = 1 / Math.max(dx * dx + dy * dy, 0.9);
  const sixth = inverse ** 3;
  const pull = 36 * inverse * sixth * (1 - 2 * sixth);
  b.pullX += pull * dx;
  b.pullY += pull * dy;
  if (inverse > 0.5) b.bonds += 1;
});

function force(b) {
  b.ax = b.pullX;
  b.ay = b.pullY;
}

function update(b, dt) {
  // The bug: it cools 1% in a step of any length.
  const kept = 0.99;
  // Fix: const kept = 0.99 ** (60 * dt);
  const heat = temperature * (1 - kept * kept);
  const kick = 6 * Math.sqrt(heat);
  b.vx = kept * b.vx + kick * (random() - 0.5);
  b.vy = kept * b.vy + kick * (random() - 0.5);
  const ice = smoothstep(1, 5, b.bonds);
  paint(b, 1 - ice / 2, 0.45 + ice / 3, 0.2 + ice);
}
