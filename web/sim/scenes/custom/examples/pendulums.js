// Pendulums, drawn as points along their rods. b.swing is
// the angular velocity, and b.angle uses its new value.
// Use "before" instead, as explicit Euler does, and they
// gain energy until they swing over the top.
const gravity = param(10, 1, 30);
const RODS = 24;
view(-3.2, 3.2, -3.6, 0.6);

function start(b) {
  const rod = b.index % RODS;
  b.length = 3.3 * (30 / (30 + rod)) ** 2;
  b.along = Math.min(1.6 * random(), 1);
  b.angle = 0.9;
  b.colour = rod / RODS;
  b.turn = random() * 2 * Math.PI;
  b.bob = b.along < 1 ? 0 : 0.07 * Math.sqrt(random());
  place(b);
}

function update(b, dt) {
  const before = b.swing;
  b.swing -= (gravity / b.length) * Math.sin(b.angle) * dt;
  b.angle += b.swing * dt;
  place(b);
}

function place(b) {
  const r = b.along * b.length;
  b.x = r * Math.sin(b.angle) + b.bob * Math.cos(b.turn);
  b.y = -r * Math.cos(b.angle) + b.bob * Math.sin(b.turn);
}

// With this, the charts show how the energy drifts.
function energy(b) {
  const height = b.length * (1 - Math.cos(b.angle));
  return (b.length * b.swing) ** 2 / 2 + gravity * height;
}
