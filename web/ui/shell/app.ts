// Starts the page: creates the player from the address, and puts the top bar and the sidebar round it.
import { type ExperimentInput, findSettingLabel, parseExperiment } from "../../lab/experiment/index.ts";
import { getMessage, labelError } from "../../util/text/index.ts";
import { createButton, h, ignoreStrayDoubleClicks } from "../dom/index.ts";
import {
  Address,
  ChartsDrawer,
  createToast,
  InspectorDrawer,
  type Page,
  PlayerView,
  readAddress,
  summariseSettings,
} from "../page/index.ts";
import { Player } from "../player/index.ts";
import { showHelp } from "./help.ts";
import { listenForShortcuts, type Shortcut } from "./keyboard.ts";
import { Navigation, NO_TAB } from "./navigation.ts";
import { isPresenting, setPresenting } from "./presenter-mode.ts";
import { createShareMenu } from "./share.ts";
import { createShortcuts } from "./shortcuts.ts";
import { Sidebar } from "./sidebar.ts";

/** The best-known frame-rate bug, a lerp in every frame, at two rates that make it obvious. */
const FIRST_VISIT: ExperimentInput = {
  stepping: "variable",
  smoothing: "lerp",
  displays: ["30", "144"],
  view: { layout: "overlaid", ghost: false },
};

function readFragment(): URLSearchParams {
  return new URLSearchParams(location.hash.slice(1));
}

/** Someone who follows a link never sees its keys, so a bad setting is named by its control. */
function describeLinkError(error: unknown): string {
  return getMessage(labelError(error, findSettingLabel));
}

/** Starts with the experiment in the address. If that fails, `problem` says why, and the default one is used. */
async function createPlayer(isEmbedded: boolean): Promise<{ player: Player; problem?: string }> {
  // An embed shares the machine with its host page, so it takes no extra cores unless it is told to.
  const autoThreads = !isEmbedded;
  let problem: string | undefined;
  try {
    const linked = await readAddress();
    if (linked.experiment)
      return { player: await Player.create(linked.experiment, autoThreads), problem: linked.problem };
  } catch (error) {
    problem = `${describeLinkError(error)} The default scene is shown instead.`;
  }
  return { player: await Player.create(parseExperiment(FIRST_VISIT), autoThreads), problem };
}

async function openExperimentFromAddress(player: Player): Promise<void> {
  // A custom scene takes a moment to load, and the old scene must not be taken for it.
  document.body.classList.add("opening");
  try {
    const { experiment, problem } = await readAddress();
    if (!experiment) return;
    // Going back to the same settings, as from another tab, keeps the run and its log.
    const hasOnlySettings = !experiment.recording && experiment.view.at === null;
    const isAlreadyOpen =
      hasOnlySettings && summariseSettings(experiment, true) === summariseSettings(player.setup, true);
    if (!isAlreadyOpen) await player.open(experiment);
    if (problem) player.showMessage(problem, true);
  } catch (error) {
    player.showMessage(`${describeLinkError(error)} Nothing was changed.`, true);
  } finally {
    document.body.classList.remove("opening");
  }
}

function createTopBar(page: Page, navigation: Navigation, shortcuts: readonly Shortcut[]): HTMLElement {
  // There is room for only one drawer under the picture, and on a phone the controls take that room too.
  const { classList } = document.body;
  const { drawer, inspector } = page;
  drawer.onOpen = () => void inspector.show(undefined);
  inspector.onOpen = () => {
    drawer.setOpen(false);
    page.playerView.toggleDetails(false);
  };
  const toggleControls = (): void => {
    if (!classList.toggle("controls-open")) return;
    drawer.setOpen(false);
    void inspector.show(undefined);
  };
  for (const { toggle } of [drawer, inspector])
    toggle.addEventListener("click", () => classList.remove("controls-open"));
  const showPicture = (): void => {
    if (navigation.tab) void navigation.openTab(NO_TAB);
  };
  return h(
    "header",
    { class: "bar" },
    h("h1", {}, "Timestep Lab"),
    navigation.element,
    createButton("Controls", toggleControls, { class: "phone-only", title: "Show or hide the settings." }),
    createButton("Present", () => setPresenting(page, !isPresenting()), {
      class: "wide-only",
      title: "Switch to large type with no panel, for a projector (P).",
    }),
    ...createShareMenu(page, showPicture),
    createButton("?", () => showHelp(shortcuts), {
      "aria-label": "Help",
      title: "Keys, gestures and terms.",
    }),
  );
}

function buildFullPage(player: Player, playerView: PlayerView, main: HTMLElement): Promise<void> {
  const page: Page = {
    player,
    playerView,
    drawer: new ChartsDrawer(player),
    inspector: new InspectorDrawer(player, playerView),
    address: new Address(player),
    openLesson(lesson) {
      page.lesson = lesson;
      void navigation.openTab("lessons", new URLSearchParams({ own: "" }));
    },
    openLessonBuilder() {
      void navigation.openTab(NO_TAB);
      sidebar.openPane("Lesson");
    },
  };
  const sidebar = new Sidebar(page);
  const navigation = new Navigation(page);
  const shortcuts = createShortcuts(page, navigation);
  listenForShortcuts(shortcuts);
  ignoreStrayDoubleClicks(document.body);
  playerView.transport.before(page.drawer.element, page.inspector.element);
  playerView.transport.append(page.drawer.toggle, page.inspector.toggle);
  main.before(createTopBar(page, navigation, shortcuts));
  main.after(sidebar.element);

  function openTabFromAddress(): Promise<void> {
    const fragment = readFragment();
    setPresenting(page, fragment.has("present"));
    return navigation.openTab(fragment.get("view") ?? NO_TAB, fragment);
  }
  window.addEventListener("popstate", () => {
    void page.address.followBrowser(async () => {
      // This comes first, since leaving a lesson resumes play, and the link may open paused.
      navigation.leaveTab();
      await openExperimentFromAddress(player);
      await openTabFromAddress();
    });
  });
  return page.address.followBrowser(openTabFromAddress);
}

export async function startApp(): Promise<void> {
  const isEmbedded = readFragment().has("embed");
  const { player, problem } = await createPlayer(isEmbedded);
  const playerView = new PlayerView(player, isEmbedded);
  const main = h("main", {}, playerView.element);
  document.body.classList.toggle("embedded", isEmbedded);
  // As a popover, a message is drawn over everything, even an open dialog or a phone's controls.
  document.body.append(main, Object.assign(createToast(player), { popover: "manual" }));
  if (problem) player.showMessage(problem, true);
  // An embed and the full page are built differently, so going from one to the other needs a reload.
  window.addEventListener("popstate", () => {
    if (readFragment().has("embed") !== isEmbedded) location.reload();
  });
  if (!isEmbedded) return buildFullPage(player, playerView, main);
  window.addEventListener("popstate", () => void openExperimentFromAddress(player));
  playerView.playWhileVisible();
}
