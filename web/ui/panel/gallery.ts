import { getScene, SCENE_NAMES, type SceneName } from "../../sim/index.ts";
import { h, showDialog } from "../dom/index.ts";

// `npm run screenshot` makes them. They are inline, so a page's policy need allow only `data:` images.
const PICTURES = import.meta.glob<string>("./pictures/*.webp", {
  eager: true,
  query: "?inline",
  import: "default",
});

function wordsFor(scene: SceneName): [title: string, about: string] {
  if (scene === "custom") return ["Write your own", "A few lines of JavaScript, run on every body."];
  return [scene, getScene({ scene }).explanation.about];
}

/** Offers every scene as a picture. */
export function showGallery(current: SceneName, choose: (scene: SceneName) => void): void {
  const cards = SCENE_NAMES.map((scene) => {
    const [title, about] = wordsFor(scene);
    const onclick = (): void => {
      dialog.close();
      if (scene !== current) choose(scene);
    };
    const here = scene === current;
    return h(
      "button",
      { type: "button", onclick, "aria-label": title, "aria-pressed": String(here), autofocus: here },
      h("img", { src: PICTURES[`./pictures/${scene}.webp`], alt: "" }),
      h("strong", {}, title),
      h("small", {}, about),
    );
  });
  const dialog = showDialog("Scenes", h("div", { class: "gallery" }, ...cards));
}
