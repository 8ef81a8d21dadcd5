// Fireworks. Each fuse keeps the time that it overran by.
// Change "-= LIFE" to "= 0", and slow frames fall behind.
const gravity = param(1.5, 0, 10);
const LIFE = Math.sqrt(6);
const SHELLS = 7;
view(-8, 8, -5, 5);

function start(b) {
  b.shell = b.index % SHELLS;
  b.age = (b.shell / SHELLS) * LIFE;
  // Each spark has a direction, and a tail that lags.
  const spark = b.index % 151;
  const up = (spark - 75) / 76;
  b.outX = Math.sqrt(1 - up * up) * Math.cos(2.4 * spark);
  b.outY = up;
  b.pace = 1 - 0.8 * random() ** 2;
  update(b, 0);
}

function update(b, dt) {
  b.age += dt;
  if (b.age >= LIFE) {
    b.age -= LIFE;
    b.shell += SHELLS;
  }
  const t = b.age * b.pace;
  const burst = decay(0, 3, 1.8, t);
  const fall = 0.25 * gravity * t * t;
  b.x = 5 * Math.sin(2.4 * b.shell) + b.outX * burst;
  b.y = 1 + Math.cos(b.shell) + b.outY * burst - fall;
  b.colour = 0.382 * b.shell + 0.05 * t;
}
