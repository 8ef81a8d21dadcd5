// The panel's Compute folder: what runs the steps. None of it changes the result.
import type { GUI } from "lil-gui";
import { SETTING_LABELS } from "../../lab/experiment/index.ts";
import { BACKENDS, MAX_THREADS } from "../../sim/index.ts";
import type { Player } from "../player/index.ts";
import { bindSetting } from "./bindings.ts";
import type { Controls } from "./controls.ts";

const AUTO = "auto";

export function addComputeControls(controls: Controls, folder: GUI, player: Player): void {
  controls.add(folder, {
    ...bindSetting(player, "backend"),
    hint: "What runs the steps: WebAssembly with SIMD, plain WebAssembly, or JavaScript. The results are identical.",
    choices: BACKENDS,
  });
  // Two are always offered, since some browsers report a single core for privacy.
  const maxThreads = Math.min(Math.max(navigator.hardwareConcurrency, 2), MAX_THREADS);
  const counts = Array.from({ length: maxThreads }, (_, index) => index + 1);
  controls.add<number | string>(folder, {
    label: SETTING_LABELS.threads,
    hint: "How many threads share each step. auto uses spare cores. A small scene stays on one thread.",
    get: () => (player.threadsAreAuto ? AUTO : player.requested.threads),
    set: (threads) => void player.useThreads(threads === AUTO ? undefined : Number(threads)),
    choices: [AUTO, ...counts],
  });
}
