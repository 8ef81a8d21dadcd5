// A flow field. Dust is dragged toward the wind's speed,
// and its inertia flings it out of the eddies into veils.
const wind = param(1.2, 0, 4);
const grip = param(4, 0.5, 20);

function start(b) {
  b.x = random() * 12 - 6;
  b.y = random() * 9 - 4.5;
  b.layer = random();
  b.colour = 0.9 * b.layer;
}

function force(b, time) {
  const phase = 0.25 * time + 1.5 * b.layer;
  const u = Math.sin(1.3 * b.y + phase)
    + 0.6 * Math.cos(2.1 * b.y - b.x);
  const v = Math.cos(1.1 * b.x - phase)
    + 0.3 * Math.sin(2.3 * b.x + b.y);
  // A weak pull keeps it all in view.
  b.ax = grip * (wind * u - b.vx) - 0.006 * b.x ** 3;
  b.ay = grip * (wind * v - b.vy) - 0.03 * b.y ** 3;
}
