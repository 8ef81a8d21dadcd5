// Fireworks. Each fuse keeps the time that it overran by.
// Change "-= LIFE" to "= 0", and slow frames fall behind.
const gravity = param(1.5, 0, 10);
const LIFE = 2.45;
const SHELLS = 7;
view(-8, 8, -5, 5);

function start(b) {
  b.shell = b.index % SHELLS;
  b.age = (b.shell / SHELLS) * LIFE;
  // A point on a sphere, in one of a few layers.
  const up = 2 * random() - 1;
  const turn = random() * 2 * Math.PI;
  const reach = Math.ceil(3 * Math.cbrt(random()));
  b.outX = reach * Math.sqrt(1 - up * up) * Math.cos(turn);
  b.outY = reach * up;
  update(b, 0);
}

function update(b, dt) {
  b.age += dt;
  if (b.age >= LIFE) {
    b.age -= LIFE;
    b.shell += SHELLS;
  }
  const burst = decay(0, 0.9, 2.5, b.age);
  const fall = 0.25 * gravity * b.age ** 2;
  b.x = 5 * Math.sin(2.4 * b.shell) + b.outX * burst;
  b.y = 1 + Math.cos(b.shell) + b.outY * burst - fall;
  b.colour = 0.382 * b.shell + 0.04 * b.age;
}
