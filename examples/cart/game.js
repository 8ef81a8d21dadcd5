// A game with one frame-rate bug, for trying `timestep-lab audit` and `timestep-lab fix`.
const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("#view"));
const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
const cart = { x: 0 };
const cloud = { x: 700 };
/** @type {number | undefined} */
let lastMs;

/** @param {number} dt In seconds. */
function update(dt) {
  cloud.x -= 20 * dt;
  cart.x += 1;
}

/** @param {number} nowMs */
function frame(nowMs) {
  update((nowMs - (lastMs ?? nowMs)) / 1000);
  lastMs = nowMs;
  context.clearRect(0, 0, canvas.width, canvas.height);
  context.fillRect(cloud.x, 20, 80, 15);
  context.fillRect(cart.x, 150, 40, 30);
  requestAnimationFrame(frame);
}
requestAnimationFrame(frame);
