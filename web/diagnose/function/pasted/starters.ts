function writeStarter(state: string, ...lines: string[]): string {
  return `function init() {\n  return ${state};\n}\n\nfunction update(state, dt, time) {\n${lines.map((line) => `  ${line}\n`).join("")}}\n`;
}

/** What the page's editor offers to start from. */
export const STARTERS: Record<string, string> = {
  "Lerp each frame": writeStarter("{ x: 0 }", "state.x = lerp(state.x, 100, 0.1);"),
  "Smooth by half-life": writeStarter("{ x: 0 }", "state.x = smooth(state.x, 100, 0.11, dt);"),
  "Move without dt": writeStarter("{ x: 0 }", "state.x += 2;"),
  "dt twice": writeStarter("{ x: 0 }", "const velocity = 120 * dt;", "state.x += velocity * dt;"),
  "Friction each frame": writeStarter(
    "{ x: 0, speed: 10 }",
    "state.speed *= 0.95;",
    "state.x += state.speed * dt;",
  ),
  "A jump": writeStarter("{ y: 0, speed: 10 }", "state.speed -= 10 * dt;", "state.y += state.speed * dt;"),
  "A jump in frames": writeStarter("{ y: 0, speed: 12 }", "state.speed -= 0.2;", "state.y += state.speed;"),
  "A gun's timer": writeStarter(
    "{ timer: 0, shots: 0 }",
    "state.timer += dt;",
    "if (state.timer >= 0.11) {",
    "  state.timer = 0;",
    "  state.shots++;",
    "}",
  ),
  "A chance each frame": writeStarter("{ enemies: 0 }", "if (Math.random() < 0.05) state.enemies++;"),
  "A stiff spring": writeStarter(
    "{ x: 1, speed: 0 }",
    "state.speed -= (4000 * state.x + 5 * state.speed) * dt;",
    "state.x += state.speed * dt;",
  ),
  "An exact spring": writeStarter(
    "{ position: 1, velocity: 0 }",
    "return spring(state.position, state.velocity, 0, 100, 2, dt);",
  ),
};
