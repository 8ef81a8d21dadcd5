// The exercises that end some of the built-in lessons. tests/lessons/exercises.test.ts solves each one.
import type { BuiltInExercise } from "../lesson.ts";

export const MOVE_BY_DT: BuiltInExercise = {
  goal: "These bodies circle faster at 144 fps than at 30. Change update so that they circle at the same speed on every display: the speed that they have now at 60 fps.",
  hints: [
    "update gets dt, the length of the frame in seconds. The code does not use it.",
    "0.03 a frame at 60 fps is 1.8 a second.",
    "Write `b.angle += 1.8 * b.pace * dt;`.",
  ],
  source: `function update(b, dt) {
  b.angle += 0.03 * b.pace;
  b.x = b.pace * Math.cos(b.angle);
  b.y = b.pace * Math.sin(b.angle);
}

function start(b) {
  b.pace = 0.3 + b.index / count;
  b.x = b.pace;
}
view(1.4);
`,
  bodies: 24,
};

export const LERP_TO_DECAY: BuiltInExercise = {
  goal: "Each body lerps 4% of the way to its place in the ring in every frame. Make that take the same time on every display: the time that it takes now at 60 fps. It must be right even at 6 fps.",
  isExact: true,
  hints: [
    "After one frame, 96% of the gap is left. After n frames, 0.96 ** n is left.",
    "A frame of dt seconds counts as 60 * dt frames at 60 fps.",
    "Write `const blend = 1 - 0.96 ** (60 * dt);`.",
  ],
  source: `function update(b, dt) {
  const blend = 0.04;
  b.x = lerp(b.x, Math.cos(b.angle), blend);
  b.y = lerp(b.y, Math.sin(b.angle), blend);
}

function start(b) {
  b.angle = (2 * Math.PI * b.index) / count;
}
view(1.2);
`,
  bodies: 24,
  repeatsAfterSeconds: 2.5,
};

export const FRICTION_PER_SECOND: BuiltInExercise = {
  goal: "These bodies slide further at a low frame rate. Make them slide as they do now at 60 fps on every display, even at 6 fps. Work out the formulas yourself: moveWithDrag is not available here.",
  isExact: true,
  hints: [
    "0.97 of the speed is left after 1/60 s. That is exponential decay at the rate `-60 * Math.log(0.97)`.",
    "The speed falls during the frame, so the distance is not speed × dt. It is the speed that was lost, divided by the rate.",
    "```\nconst rate = -60 * Math.log(0.97);\nconst lost = b.vx * (1 - Math.exp(-rate * dt));\nb.vx -= lost;\nb.x += lost / rate;\n```",
  ],
  source: `function update(b, dt) {
  b.vx *= 0.97;
  b.x += b.vx * dt;
}

function start(b) {
  b.y = b.index / count;
  b.vx = 1 + b.y;
}
view(-0.1, 2.3, -0.1, 1.05);
`,
  bodies: 12,
  repeatsAfterSeconds: 3,
};

export const WRITE_AN_ACCUMULATOR: BuiltInExercise = {
  goal: "tick was written for exactly 60 steps a second, and knows nothing of dt. Leave it alone, and change update so that it calls tick 60 times a second on every display. A loop here must be a for loop with constant bounds, but it may break.",
  hints: [
    "Add dt to a field of your own, such as b.accumulator. Call tick once for each 1/60 s in it, and take that much out.",
    "A for loop with an if inside does the job of a while loop. Six turns are enough for the longest frame.",
    "```\nb.accumulator += dt;\nfor (let i = 0; i < 6; i++) {\n  if (b.accumulator < 1 / 60) break;\n  b.accumulator -= 1 / 60;\n  tick(b);\n}\n```",
  ],
  source: `function update(b, dt) {
  tick(b);
}

function tick(b) {
  b.vy = 0.995 * b.vy - 0.003 * b.y;
  b.y += b.vy;
}

function start(b) {
  b.x = (4 * b.index) / count - 2;
  b.y = Math.cos(b.x);
}
view(-2.2, 2.2, -1.2, 1.2);
`,
  bodies: 24,
  repeatsAfterSeconds: 6,
};

const SPRING = `
function start(b) {
  b.x = (4 * b.index) / count - 2;
  b.y = Math.cos(b.x);
}
function energy(b) {
  return (b.vy ** 2 + 30 * b.y ** 2) / 2;
}
view(-2.2, 2.2, -2, 2);
`;

export const WRITE_VERLET: BuiltInExercise = {
  goal: "This spring is stepped by Euler's method, so it swings ever wider. Rewrite update as a Verlet step, and watch the energy settle.",
  hints: [
    "A Verlet step is half a kick, a whole move, and half a kick.",
    "A kick changes the velocity by the acceleration, `-30 * b.y`, times its share of dt. The second kick uses the new position.",
    "```\nb.vy += (-30 * b.y * dt) / 2;\nb.y += b.vy * dt;\nb.vy += (-30 * b.y * dt) / 2;\n```",
  ],
  source: `function update(b, dt) {
  const acceleration = -30 * b.y;
  b.y += b.vy * dt;
  b.vy += acceleration * dt;
}
${SPRING}`,
  solution: `function update(b, dt) {
  b.vy -= 15 * b.y * dt;
  b.y += b.vy * dt;
  b.vy -= 15 * b.y * dt;
}
${SPRING}`,
  bodies: 24,
  repeatsAfterSeconds: 4,
  chartFilter: /Energy/,
};
