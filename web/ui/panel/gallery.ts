import { getScene, SCENE_NAMES, type SceneChoice, type SceneName } from "../../sim/index.ts";
import { h, showDialog } from "../dom/index.ts";
import { SHOWCASE, type ShowcaseScene } from "./showcase.ts";

// `npm run screenshot` makes these. They are inlined, so a content security policy need allow only `data:` images.
const PICTURES = import.meta.glob<string>("./pictures/*.webp", {
  eager: true,
  query: "?inline",
  import: "default",
});

interface Description {
  readonly title: string;
  readonly about: string;
}

function describeScene(scene: SceneName): Description {
  if (scene === "custom")
    return { title: "Write your own", about: "A few lines of JavaScript, run on every body." };
  return { title: scene, about: getScene({ scene }).explanation.about };
}

/** Shows a dialog with a picture of every scene. */
export function showGallery(
  current: SceneChoice,
  onChoose: (scene: SceneName, showcase?: ShowcaseScene) => void,
): void {
  const isShowcase = Object.values(SHOWCASE).some(({ source }) => source === current.source);
  function createCard(
    picture: string,
    { title, about }: Description,
    isCurrent: boolean,
    choose: () => void,
  ): HTMLElement {
    const onclick = (): void => {
      dialog.close();
      if (!isCurrent) choose();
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
      h("img", { src: PICTURES[`./pictures/${picture}.webp`], alt: "" }),
      h("strong", {}, title),
      h("small", {}, about),
    );
  }
  const cards = SCENE_NAMES.map((scene) =>
    createCard(scene, describeScene(scene), scene === current.scene && !isShowcase, () => onChoose(scene)),
  );
  const showcaseCards = Object.entries(SHOWCASE).map(([name, scene]) =>
    createCard(name, scene, scene.source === current.source, () => onChoose("custom", scene)),
  );
  // "Write your own" stays last.
  const dialog = showDialog(
    "Scenes",
    h("div", { class: "gallery" }, ...cards.toSpliced(-1, 0, ...showcaseCards)),
  );
}
