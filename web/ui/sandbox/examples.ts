import attractor from "../../sim/scenes/custom/examples/attractor.js?raw";
import charges from "../../sim/scenes/custom/examples/charges.js?raw";
import fireworks from "../../sim/scenes/custom/examples/fireworks.js?raw";
import flock from "../../sim/scenes/custom/examples/flock.js?raw";
import flow from "../../sim/scenes/custom/examples/flow.js?raw";
import gas from "../../sim/scenes/custom/examples/gas.js?raw";
import lerp from "../../sim/scenes/custom/examples/lerp.js?raw";
import life from "../../sim/scenes/custom/examples/life.js?raw";
import pendulums from "../../sim/scenes/custom/examples/pendulums.js?raw";
import pointer from "../../sim/scenes/custom/examples/pointer.js?raw";

/** The code of each example scene, by its name in the Examples menu. */
export const EXAMPLES: Record<string, string> = {
  "A flow field": flow,
  "A lerp to fix": lerp,
  "A strange attractor": attractor,
  Pendulums: pendulums,
  "Charges in a magnetic field": charges,
  Fireworks: fireworks,
  "Springs to push": pointer,
  "A flock": flock,
  "Particle life": life,
  "A gas that freezes": gas,
};

export const BLANK_SCENE = `// A new scene
view(2);

function start(b) {
  b.x = random() - 0.5;
  b.y = random() - 0.5;
}

function update(b, dt) {
  b.x += 0 * dt;
}
`;
