import "uplot/dist/uPlot.min.css";
import "../node_modules/lil-gui/dist/lil-gui.css";
import "./ui/styles/player.css";
import "./ui/styles/plot.css";
import "./ui/styles/dialog.css";
import "./ui/styles/page.css";
import "./ui/styles/panel.css";
import { h } from "./ui/dom/index.ts";
import { startApp } from "./ui/shell/app.ts";
import { getMessage } from "./util/text/index.ts";

startApp().catch((error: unknown) => {
  document.body.append(
    h("p", { class: "alert", role: "alert" }, `Timestep Lab could not start. ${getMessage(error)}`),
  );
});
