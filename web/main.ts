import "uplot/dist/uPlot.min.css";
import "./ui/styles/theatre.css";
import "./ui/styles/plot.css";
import "./ui/styles/page.css";
import "./ui/styles/panel.css";
import { messageOf } from "./lab/input-error.ts";
import { startApp } from "./ui/app.ts";
import { h } from "./ui/dom.ts";

startApp().catch((error: unknown) => {
  document.body.append(
    h("p", { class: "trouble", role: "alert" }, `Timestep Lab could not start. ${messageOf(error)}`),
  );
});
