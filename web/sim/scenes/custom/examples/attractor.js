// The Lorenz attractor. Every rate is multiplied by dt,
// but chaos magnifies the smallest error, so only a fixed
// step gives the same result at every frame rate.
const rho = param(28, 10, 40);
const pace = param(0.25, 0.05, 0.5);
view(-24, 24, 0, 52);

function start(b) {
  // Start in rings round the centre of each wing.
  const wing = b.index % 2 === 0 ? 1 : -1;
  const r = 1.2 + 0.7 * Math.floor(9 * random());
  const turn = random() * 2 * Math.PI;
  b.x = wing * (8.5 + r * Math.cos(turn - 0.7));
  b.depth = wing * (8.5 + 1.3 * r * Math.cos(turn));
  b.y = 27 + 1.6 * r * Math.sin(turn + 0.2);
  b.colour = 0.25 * wing + r / 25 + 0.2;
}

function update(b, dt) {
  const { x, y, depth } = b;
  b.x += 10 * (depth - x) * pace * dt;
  b.depth += (x * (rho - y) - depth) * pace * dt;
  b.y += (x * depth - (8 / 3) * y) * pace * dt;
}
