// A flock. Each bird flies the way its neighbours do,
// toward their middle, and away from the nearest.
const align = param(7, 0, 12);
const gather = param(2, 0, 8);
const avoid = param(4, 0, 10);
const size = Math.sqrt(count) / 5;
wrap(-size, size, -size, size);

function start(b) {
  b.x = size * (2 * random() - 1);
  b.y = size * (2 * random() - 1);
  const heading = 14 * noise(b.x / 14, b.y / 14);
  b.vx = 8 * Math.cos(heading);
  b.vy = 8 * Math.sin(heading);
}

neighbours(1, (b, other, dx, dy) => {
  const push = avoid / (dx * dx + dy * dy + 0.02);
  b.crowd += 1;
  b.steerX += align * other.vx + (gather - push) * dx;
  b.steerY += align * other.vy + (gather - push) * dy;
});

function force(b, time) {
  const thrust = 16 / (Math.hypot(b.vx, b.vy) + 1);
  const whim = noise(b.x / 9, b.y / 9, time / 3);
  const turn = 3 * whim - 1.5;
  b.ax = (b.steerX + align * b.vx) / (b.crowd + 1)
    + (thrust - align) * b.vx - turn * b.vy;
  b.ay = (b.steerY + align * b.vy) / (b.crowd + 1)
    + (thrust - align) * b.vy + turn * b.vx;
}

function update(b, dt) {
  // The bug: drag takes 4% in a step of any length.
  const kept = 0.96;
  // Fix: const kept = 0.96 ** (60 * dt);
  b.vx *= kept;
  b.vy *= kept;
  const speed = Math.hypot(b.vx, b.vy) + 0.01;
  const east = b.vx / speed / 3;
  const north = b.vy / speed / 3;
  paint(b, 0.65 + east, 0.6 + north, 0.7 - east);
}
