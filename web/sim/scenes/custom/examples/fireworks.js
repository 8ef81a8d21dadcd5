// Fireworks. When a shell's timer runs out, the leftover
// time carries over to the next shell. Change "-= LIFE"
// to "= 0", and low frame rates fall behind.
const gravity = param(1.5, 0, 10);
const LIFE = Math.sqrt(6);
const SHELLS = 7;
view(-8, 8, -5, 5);

function start(b) {
  b.shell = b.index % SHELLS;
  b.age = (b.shell / SHELLS) * LIFE;
  // Bodies in one spark share a direction. The slower
  // ones form its tail.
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
