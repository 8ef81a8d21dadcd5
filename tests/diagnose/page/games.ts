/** A page with one canvas. `update` can use `dt` in seconds, and `draw` can use `dot(x, y)` and the 2D context `ctx`. */
export function canvasGame({ setup = "", update = "", draw = "dot(x, y);", html = "" }) {
  return `<!doctype html>
<canvas id="game" width="1200" height="600"></canvas>${html}
<script>
const ctx = document.querySelector("#game").getContext("2d");
const dot = (x, y) => { ctx.beginPath(); ctx.arc(x, y, 8, 0, 7); ctx.fill(); };
let x = 20, y = 300, last;
${setup}
function frame(now) {
  const dt = (now - (last ?? now)) / 1000;
  last = now;
  ${update}
  ctx.clearRect(0, 0, 1200, 600);
  ${draw}
  requestAnimationFrame(frame);
}
requestAnimationFrame(frame);
</script>`;
}
