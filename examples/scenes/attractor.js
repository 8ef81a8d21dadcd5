// Lorenz's strange attractor. Every rate is times dt, yet
// chaos magnifies any difference: only a fixed step replays.
const rho = param(28, 10, 40);
const pace = param(0.35, 0.05, 0.5);
view(-24, 24, 0, 52);

function start(b) {
  b.x = random() * 30 - 15;
  b.depth = b.x + random() * 10 - 5;
  b.y = 10 + random() * 30;
}

function update(b, dt) {
  const { x, y, depth } = b;
  b.x += 10 * (depth - x) * pace * dt;
  b.depth += (x * (rho - y) - depth) * pace * dt;
  b.y += (x * depth - (8 / 3) * y) * pace * dt;
  b.colour = 0.1 + y / 70;
}
