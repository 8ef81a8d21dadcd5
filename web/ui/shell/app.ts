import { type ExperimentInput, parseExperiment } from "../../lab/experiment/index.ts";
import { SCENE_NAMES } from "../../sim/index.ts";
import { getMessage } from "../../util/text/index.ts";
import { button, h } from "../dom/index.ts";
import {
  Address,
  ChartsDrawer,
  type Page,
  PlayerView,
  readAddress,
  summariseSettings,
  toast,
} from "../page/index.ts";
import { openScene } from "../panel/index.ts";
import { Player } from "../player/index.ts";
import { Navigation } from "./navigation.ts";
import { shareMenu } from "./share.ts";
import { listenForShortcuts, type Shortcut, showHelp } from "./shortcuts.ts";
import { Side } from "./side.ts";

const FIRST_VISIT: ExperimentInput = {
  stepping: "variable",
  smoothing: "lerp",
  displays: ["30", "144"],
  view: { layout: "overlaid", ghost: false },
};

const fragment = (): URLSearchParams => new URLSearchParams(location.hash.slice(1));

const presenting = (): boolean => document.body.classList.contains("presenting");

function present({ address }: Page, on: boolean): void {
  document.body.classList.toggle("presenting", on);
  address.setPresenting(on);
  // A button with the focus would take Space, and a field that is now hidden would take letters until the next frame.
  if (on && document.activeElement instanceof HTMLElement) document.activeElement.blur();
}

function shortcutsFor(page: Page, navigation: Navigation): Shortcut[] {
  const { player, playerView, drawer } = page;
  const onPicture = (keys: string[], does: string, press: Shortcut["press"]): Shortcut => ({
    keys,
    does,
    press: (event) => navigation.playing && press(event),
  });
  const step = (by: 1 | -1) => (event: KeyboardEvent) => {
    // Many clickers send arrows.
    if (presenting() && navigation.tab?.turnPage && event.key.startsWith("Arrow"))
      navigation.tab.turnPage(by);
    else player.move(event.shiftKey ? "frames" : "steps", by);
  };
  const nextScene = (by: number): void => {
    const scene = SCENE_NAMES.at((SCENE_NAMES.indexOf(player.requested.scene) + by) % SCENE_NAMES.length);
    if (scene && !navigation.tab) void openScene(player, scene);
  };
  const turn = (by: 1 | -1) => () => (navigation.tab ? navigation.tab.turnPage?.(by) : nextScene(by));
  const shortcuts: Shortcut[] = [
    onPicture([" ", "k"], "Pause or play", () => (player.paused ? player.play() : player.pause())),
    onPicture(["arrowright", "l"], "One step on; with Shift, one frame", step(1)),
    onPicture(["arrowleft", "j"], "One step back; with Shift, one frame", step(-1)),
    onPicture(["r"], "Reset", () => player.reset()),
    onPicture(["h"], "Hitch now", () => player.hitch()),
    onPicture(["f"], "Apply the fix, or bring the bug back", () =>
      navigation.tab ? navigation.tab.toggleFix?.() : playerView.headline.toggleFix(),
    ),
    onPicture(["c"], "Charts", () => drawer.toggle.click()),
    { keys: ["pagedown", "n"], does: "Next in a lesson, or the next scene", press: turn(1) },
    { keys: ["pageup", "b"], does: "Back in a lesson, or the scene before", press: turn(-1) },
    {
      keys: ["p"],
      does: "Presenter mode: large type, no panel, and arrows turn a lesson's pages",
      press: () => present(page, !presenting()),
    },
    { keys: ["?"], does: "This help", press: () => showHelp(shortcuts) },
  ];
  return shortcuts;
}

/** Starts on the link's experiment or, having noted why not, on the first visit's. */
async function firstPlayer(embedded: boolean): Promise<{ player: Player; problem?: string }> {
  // An embed is a guest in another page, and takes no more cores than it is given.
  const auto = !embedded;
  let problem: string | undefined;
  try {
    const linked = await readAddress();
    if (linked.experiment)
      return { player: await Player.create(linked.experiment, auto), problem: linked.problem };
  } catch (error) {
    problem = `${getMessage(error)} The usual scene is shown instead.`;
  }
  const player = await Player.create(parseExperiment(FIRST_VISIT), auto);
  // The first screen keeps to one message. Hashes and ledgers come with the first change.
  document.body.classList.add("first-visit");
  player.on("wanted", () => document.body.classList.remove("first-visit"));
  return { player, problem };
}

function buildPage(player: Player, playerView: PlayerView, main: HTMLElement): Promise<void> {
  const page: Page = {
    player,
    playerView,
    drawer: new ChartsDrawer(player),
    address: new Address(player),
    openLesson(lesson) {
      page.lesson = lesson;
      void navigation.go("lessons", new URLSearchParams({ own: "" }));
    },
    openLessonBuilder() {
      void navigation.go("");
      side.offer("Lesson");
    },
  };
  const side = new Side(page);
  const navigation = new Navigation(page);
  const shortcuts = shortcutsFor(page, navigation);
  listenForShortcuts(shortcuts);
  playerView.transport.before(page.drawer.element);
  playerView.transport.append(page.drawer.toggle);

  // A phone has room for the controls or the charts, not both.
  const { classList } = document.body;
  const toggleControls = (): void => {
    if (classList.toggle("controls-open")) page.drawer.setOpen(false);
  };
  page.drawer.toggle.addEventListener("click", () => classList.remove("controls-open"));
  main.before(
    h(
      "header",
      { class: "bar" },
      h("h1", {}, "Timestep Lab"),
      navigation.element,
      button("Controls", toggleControls, { class: "phone-only" }),
      button("Present", () => present(page, !presenting()), { class: "wide-only" }),
      ...shareMenu(page, () => navigation.tab && void navigation.go("")),
      button("?", () => showHelp(shortcuts), { "aria-label": "Help" }),
    ),
  );
  main.after(side.element);

  const arrive = (): Promise<void> => {
    present(page, fragment().has("present"));
    return navigation.go(fragment().get("view") ?? "", fragment());
  };
  window.addEventListener("popstate", () => {
    // First, since leaving a lesson plays, and the link may lead to a paused moment.
    navigation.leave();
    void page.address.follow(() => openLink(player).then(arrive));
  });
  return page.address.follow(arrive);
}

async function openLink(player: Player): Promise<void> {
  try {
    const { experiment, problem } = await readAddress();
    if (!experiment) return;
    // Back to the same settings, as from another tab, keeps the run and its log.
    const plain = !experiment.recording && experiment.input.length === 0 && experiment.view.at === null;
    if (!plain || summariseSettings(experiment, true) !== summariseSettings(player.experiment, true))
      await player.open(experiment);
    if (problem) player.showMessage(problem, true);
  } catch (error) {
    player.showMessage(`${getMessage(error)} The scene goes on as it was.`, true);
  }
}

export async function startApp(): Promise<void> {
  const embedded = fragment().has("embed");
  const { player, problem } = await firstPlayer(embedded);
  const playerView = new PlayerView(player, embedded);
  const main = h("main", {}, playerView.element, toast(player));
  document.body.classList.toggle("embedded", embedded);
  document.body.append(main);
  if (problem) player.showMessage(problem, true);
  // Going into or out of an embed is another page altogether.
  window.addEventListener("popstate", () => fragment().has("embed") !== embedded && location.reload());
  if (!embedded) return buildPage(player, playerView, main);
  window.addEventListener("popstate", () => void openLink(player));
  playerView.playWhileVisible();
}
