// A flow field. Dust is dragged toward the wind's speed,
// and its inertia flings it out of the eddies into threads.
const wind = param(1.2, 0, 4);
const grip = param(4, 0.5, 20);

function start(b) {
  b.x = random() * 12 - 6;
  b.y = random() * 8 - 4;
}

function force(b, time) {
  const u = Math.sin(1.3 * b.y + 0.3 * time)
    + 0.6 * Math.cos(2.1 * b.y - b.x);
  const v = Math.cos(1.1 * b.x - 0.2 * time)
    + 0.3 * Math.sin(2.3 * b.x + b.y);
  // A weak pull keeps it all in view.
  b.ax = grip * (wind * u - b.vx) - 0.004 * b.x ** 3;
  b.ay = grip * (wind * v - b.vy) - 0.02 * b.y ** 3;
}
