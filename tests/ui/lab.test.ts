import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { readCapture } from "../../web/displays/captures/read.ts";
import { cli, scratch } from "../cli/helpers.ts";
import { describeInBrowser, soon } from "./helpers.ts";

const { file } = scratch();

describeInBrowser("the lab", ({ open, visit }) => {
  test("four lanes agree under fixed steps, until one gets its own stepping", async () => {
    const user = await open({ scene: "fountain", displays: ["30", "60,jitter=4"] });
    await user.click("Add a lane");
    await user.click("Add a lane");
    await soon(() => user.page.locator(".slot").count()).toBe(4);
    await soon(user.verdict).toBe("identical");
    await user.page.getByText("More settings for lane 1").click();
    await user.set("Own stepping", "per-frame");
    await soon(user.verdict).toBe("dependent");
    await soon(() => user.text(".headline")).toMatch(/(?<!\d)30 fps \(per-frame\).*ignores dt/);
    await user.click("Fix it with a fixed step");
    await soon(user.verdict).toBe("identical");
  });

  test("a dropped capture becomes a lane, and its name is escaped in the page and in the CSV", async () => {
    const name = "=1+<img src=x>.csv";
    const user = await open({ displays: ["60"] });
    await user.dropFile(
      name,
      "Application,ProcessID,MsBetweenPresents\na.exe,1,10\nb.exe,2,20\nb.exe,2,30\n",
    );
    await user.click("b.exe (PID 2, 2 frames)");
    await soon(() => user.text(".lane-tag strong", 1)).toBe(name);
    await user.click("Charts");
    await user.playFor(0.5);
    expect(await user.page.locator(".drawer canvas").count()).toBe(3);
    expect(await user.page.locator("img").count()).toBe(0);
    const [header, , row] = String(await user.download(() => user.click("CSV"))).split("\n");
    expect(header).toBe(`game time (s),60 fps,"'${name}",exact`);
    expect(row).toMatch(/^[\d.]+(,-?[\d.]+){3}$/);

    await user.dropFile("bad.csv", "16\noops\n");
    await soon(() => user.text(".toast")).toMatch(/bad\.csv: Line 2\b/);
    await user.playFor(0.2);
  });

  test("ten seconds of the screen's timing are saved as a capture", async () => {
    const user = await open({ displays: ["60"], view: { at: 0 } });
    await user.click("Share");
    const capture = await user.download(async () => {
      await user.click("Record this screen's timing");
      await user.runFor(10.5);
    });
    const { frameMs } = await readCapture(new Blob([capture]).stream());
    const totalMs = frameMs.reduce((sum, ms) => sum + ms);
    expect(totalMs).toBeGreaterThan(9999);
    expect(totalMs).toBeLessThan(10_100);
  });

  test("a stress report is one file, which draws its charts offline", async () => {
    const capture = file("a&amp;b.csv", "16\n17\n");
    cli("stress", "--bodies", "50", "--display", capture, "--display", "30", "--report", file("report.html"));
    const user = await visit(pathToFileURL(file("report.html")).href, { offline: true });
    expect(await user.page.locator(".plot canvas").count()).toBe(4);
    expect(await user.text("td")).toBe("a&amp;b.csv");
    expect(await user.verdict()).toBe("identical");
  });
});
