// Springs that you can push: drag across the picture.
// Raise the stiffness until a long step blows them up.
const stiffness = param(40, 1, 5000);
const damping = param(2, 0, 10);

function start(b) {
  const turn = b.index * 2.39996;
  const r = Math.sqrt(b.index / count);
  b.homeX = 2 * r * Math.cos(turn);
  b.homeY = 2 * r * Math.sin(turn);
  b.x = b.homeX * (1 + 0.1 * Math.sin(20 * r));
  b.y = b.homeY * (1 + 0.1 * Math.sin(20 * r));
  b.colour = r;
}

function force(b) {
  b.ax = stiffness * (b.homeX - b.x) - damping * b.vx;
  b.ay = stiffness * (b.homeY - b.y) - damping * b.vy;
  if (!pointer.down) return;

  const dx = b.x - pointer.x;
  const dy = b.y - pointer.y;
  const push = 150 * Math.exp(-4 * (dx * dx + dy * dy));
  b.ax += push * dx;
  b.ay += push * dy;
}
