import { getScene, SCENE_NAMES, type SceneName } from "../../sim/index.ts";
import { h, showDialog } from "../dom/index.ts";

// `npm run screenshot` makes these. They are inlined, so a content security policy need allow only `data:` images.
const PICTURES = import.meta.glob<string>("./pictures/*.webp", {
  eager: true,
  query: "?inline",
  import: "default",
});

function describeScene(scene: SceneName): { title: string; about: string } {
  if (scene === "custom")
    return { title: "Write your own", about: "A few lines of JavaScript, run on every body." };
  return { title: scene, about: getScene({ scene }).explanation.about };
}

/** Shows a dialog with a picture of every scene. */
export function showGallery(current: SceneName, onChoose: (scene: SceneName) => void): void {
  const cards = SCENE_NAMES.map((scene) => {
    const { title, about } = describeScene(scene);
    const isCurrent = scene === current;
    const onclick = (): void => {
      dialog.close();
      if (!isCurrent) onChoose(scene);
    };
    return h(
      "button",
      {
        type: "button",
        onclick,
        "aria-label": title,
        "aria-pressed": String(isCurrent),
        autofocus: isCurrent,
      },
      h("img", { src: PICTURES[`./pictures/${scene}.webp`], alt: "" }),
      h("strong", {}, title),
      h("small", {}, about),
    );
  });
  const dialog = showDialog("Scenes", h("div", { class: "gallery" }, ...cards));
}
