// Charges in a magnetic field. It turns them but adds no
// energy, so every ring should keep its size. Try each
// integrator: euler and semi-implicit both spiral out.
const field = param(2, 0.5, 6);
view(3.4);

function start(b) {
  const beam = b.index % 12;
  const aim = (beam / 12) * 2 * Math.PI;
  const speed = Math.ceil(4 * random()) + 0.05 * random();
  b.charge = beam % 2 === 0 ? 1 : -1;
  b.colour = (b.charge > 0 ? 0.35 : 0) + 0.05 * speed;

  // Each orbit is a circle through the origin. Start at a
  // random point on it.
  const gone = random() * 2 * Math.PI;
  const r = (0.72 * b.charge * speed) / field;
  b.x = r * (Math.sin(aim) - Math.sin(aim - gone));
  b.y = r * (Math.cos(aim - gone) - Math.cos(aim));
  b.vx = r * b.charge * field * Math.cos(aim - gone);
  b.vy = r * b.charge * field * Math.sin(aim - gone);
}

function force(b) {
  b.ax = b.charge * field * b.vy;
  b.ay = -b.charge * field * b.vx;
}
