// Two classic sources, in a world that grows with the count so that each body starts with about 20 neighbours.

const WORLD = `const side = Math.sqrt(count / 6.4) / 2;
wrap(-side, side, -side, side);
function place(b) { b.x = side * (2 * random() - 1); b.y = side * (2 * random() - 1); }`;

export const FLOCKING = `${WORLD}
function start(b) { place(b); b.vx = random() - 0.5; b.vy = random() - 0.5; }
neighbours(1, (b, other, dx, dy) => {
  const push = 1 / (dx * dx + dy * dy + 0.01);
  b.crowd += 1;
  b.centreX += dx; b.centreY += dy;
  b.flowX += other.vx; b.flowY += other.vy;
  b.pushX -= dx * push; b.pushY -= dy * push;
});
function force(b) {
  const share = 1 / Math.max(b.crowd, 1);
  b.ax = (b.centreX + b.flowX) * share - b.vx + 0.1 * b.pushX;
  b.ay = (b.centreY + b.flowY) * share - b.vy + 0.1 * b.pushY;
}`;

export const PARTICLE_LIFE = `${WORLD}
const PULL = [[0.5, -0.3, 0.2, 0.1], [0.4, 0.3, -0.6, 0.2], [-0.2, 0.7, 0.1, -0.4], [0.3, -0.1, 0.6, -0.2]];
function start(b) { place(b); b.kind = b.index % 4; }
neighbours(1, (b, other, dx, dy) => {
  const gap = Math.sqrt(dx * dx + dy * dy) + 1e-6;
  const pull = gap < 0.3 ? gap / 0.3 - 1 : PULL[b.kind][other.kind] * (1 - Math.abs(2 * gap - 1.3) / 0.7);
  b.pullX += dx * (pull / gap);
  b.pullY += dy * (pull / gap);
});
function force(b) { b.ax = b.pullX - 4 * b.vx; b.ay = b.pullY - 4 * b.vy; }`;
