import attractor from "../../../examples/scenes/attractor.js?raw";
import charges from "../../../examples/scenes/charges.js?raw";
import fireworks from "../../../examples/scenes/fireworks.js?raw";
import flow from "../../../examples/scenes/flow.js?raw";
import lerp from "../../../examples/scenes/lerp.js?raw";
import pendulums from "../../../examples/scenes/pendulums.js?raw";
import pointer from "../../../examples/scenes/pointer.js?raw";

export const EXAMPLES: Record<string, string> = {
  "A flow field": flow,
  "A lerp to fix": lerp,
  "A strange attractor": attractor,
  Pendulums: pendulums,
  "Charges in a magnetic field": charges,
  Fireworks: fireworks,
  "Springs to push": pointer,
};
