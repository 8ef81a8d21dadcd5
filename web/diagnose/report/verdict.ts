// The verdict, with what stands in the way of one and what else the user should know.
import { formatCount, formatDuration, formatList, quote } from "../../util/text/index.ts";
import type { Comparison } from "../motion/faults.ts";
import type { Suspect } from "../motion/suspects.ts";
import type { Settings } from "../page/options.ts";
import type { Run } from "../page/page-run.ts";
import { nameOf } from "./names.ts";
import { type AuditFinding, type AuditReport, reportOf } from "./report.ts";

const some = (names: readonly string[]): string =>
  formatList(names.length > 4 ? [...names.slice(0, 3), `${names.length - 3} more`] : names);

function notesOnLoading({ missing }: Run, { origin }: URL, served: boolean, offline = false): string[] {
  const urls = [...missing.keys()];
  const pathOf = (url: string): string => new URL(url).pathname.slice(1, 80);
  const own = urls.filter((url) => url.startsWith(`${origin}/`));
  const unbuilt = own.filter((url) => missing.get(url) === "unbuilt").map(pathOf);
  const absent = own.filter((url) => missing.get(url) !== "unbuilt").map(pathOf);
  const hosts = [...new Set(urls.filter((url) => !own.includes(url)).map((url) => new URL(url).host))];
  return [
    unbuilt.length > 0 &&
      `A browser cannot run ${some(unbuilt)} without a build step. Audit your dev server's URL, or your build output.`,
    absent.length > 0 &&
      `Not found: ${some(absent)}.${served ? " If the page loads files from above its own folder, set --root." : ""}`,
    hosts.length > 0 && `${offline ? "Blocked by --offline" : "Failed"}: requests to ${some(hosts)}.`,
  ].filter((note) => note !== false);
}

export function judge(
  runs: readonly Run[],
  { moving, faults, unrepeatable, parted, slowStart }: Comparison,
  findings: AuditFinding[],
  { inputs, seconds, offline, ignore }: Settings,
  site: { url: URL; root?: string },
): AuditReport {
  const [base] = runs;
  const name = ({ series }: Suspect): string => nameOf(series.kind, base.surfaces);
  const on = ({ lane }: Run): string => (Number(lane.display) ? `${lane.display} Hz` : lane.display);
  const unseen = [...new Set(runs.flatMap((run) => run.unseen))];
  const shortest = runs.reduce((a, b) => (b.end < a.end ? b : a));
  const unplayed = inputs.length === 0 && base.listensForInput;
  const thrower = runs.find(({ errors }) => errors.length > 0);
  const threw =
    thrower &&
    `threw an error at ${formatDuration(thrower.errors[0].time)}${thrower === base ? "" : ` on ${on(thrower)}`}: ${thrower.errors[0].text}`;
  const notes = [
    ...notesOnLoading(base, site.url, site.root !== undefined, offline),
    shortest.end < seconds - 0.01 &&
      `The run on ${on(shortest)} ended early, at ${formatDuration(shortest.end)}, because ${shortest.leftFor ? "the page reloaded or navigated away" : "the recording reached its size limit"}.`,
    slowStart &&
      "At a low frame rate the game runs slowly, but only during start-up. Phaser does this on purpose, so it is not counted.",
  ].filter((note) => typeof note === "string");
  const inconclusive = (why: string): AuditReport => reportOf("inconclusive", why, [], notes);

  const died = thrower && (thrower.errors.length > 5 || thrower.lastActive < thrower.end - 0.5);
  if (threw && (findings.length === 0 || died))
    return inconclusive(
      `the page ${threw}. ${base.missing.size > 0 ? "It may need a file that failed to load" : "Fix the error, and run the audit again"}.`,
    );
  if (findings.length > 0) {
    if (threw) notes.push(`The page ${threw}.`);
    if (unrepeatable)
      notes.push(`Not compared: ${name(unrepeatable)}, because it differs even between two runs at 60 Hz.`);
    if (unseen.length > 0) notes.push(`The audit cannot track ${formatList(unseen)}.`);
    return reportOf("dependent", findings[0].finding, findings, notes);
  }
  if (unseen.length > 0)
    return inconclusive(
      `the audit cannot track ${formatList(unseen)}. Switch the game to another renderer if it has one, or test its update function with timestep-lab check.`,
    );
  if (unrepeatable)
    return inconclusive(
      `two runs at 60 Hz differ, first in ${name(unrepeatable)} at ${formatDuration(unrepeatable.partsAt)}. It may depend on a server, a worker or a video. Try --offline, or exclude it with --ignore.`,
    );
  if (moving.length === 0 && [...base.missing.keys()].some((url) => /\.(m?js|[jt]sx?|wasm)(\?|$)/.test(url)))
    return inconclusive("nothing moved, and some of the page's code did not load.");
  if (moving.length === 0)
    return inconclusive(
      `nothing moved in ${formatDuration(base.end)}${ignore.length > 0 ? ", apart from ignored objects" : ""}. ${inputs.length > 0 ? "Check that the inputs start the game, or send them later" : "If the game waits for a key or a click, send one, as in --key Space@0.5 or --click 640,360@0.5"}.`,
    );

  if (ignore.length > 0) notes.push(`Excluded by --ignore: ${some(ignore.map((words) => quote(words)))}.`);
  if (parted && (ignore.length === 0 || faults.length === 0))
    notes.push(
      `The runs diverge at ${formatDuration(parted.partsAt)}, starting with ${name(parted)}. Nothing counts frames or runs at the wrong speed, so the likely cause is a collision or a random event that fell on a different frame.`,
    );
  if (unplayed)
    notes.push(
      "No input was given, so only what the page does by itself was tested. Use --key and --click to play the game.",
    );
  const things = new Set(moving.map(({ track, id }) => track ?? id)).size;
  const finding = `${things === 1 ? "the only moving object has" : `all ${formatCount(things, "tracked object")} have`} the same speed on ${formatList(runs.toSorted((a, b) => a.frames.length - b.frames.length).map(on))}, over ${formatDuration(shortest.end)}.`;
  return reportOf("close", finding, [], notes);
}
