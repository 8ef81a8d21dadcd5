// A lerp to fix. Each step closes 5% of the gap, so a
// higher frame rate follows the target faster. Replace
// the two lerp lines with the decay lines below them.
view(1.5);

function start(b) {
  b.turn = (b.index / count) * 2 * Math.PI;
  b.reach = random() ** 0.2;
  b.colour = b.index / count;
}

function update(b, dt, time) {
  const r = b.reach * (0.9 + 0.4 * Math.cos(5 * b.turn));
  const angle = b.turn + 0.8 * Math.sin(0.9 * time);
  const x = r * Math.cos(angle);
  const y = r * Math.sin(angle);

  b.x = lerp(b.x, x, 0.05);
  b.y = lerp(b.y, y, 0.05);
  // b.x = decay(b.x, x, 3, dt);
  // b.y = decay(b.y, y, 3, dt);
}
