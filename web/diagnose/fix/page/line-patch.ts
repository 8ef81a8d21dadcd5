// The `lines` strategy for a page: from its faults to a patch.
import { median } from "../../../util/statistics.ts";
import { formatCount } from "../../../util/text/index.ts";
import { REFERENCE_RATE } from "../../core/thresholds.ts";
import { listFaults, type PageDiagnosis } from "../../page/diagnose.ts";
import type { PageFault } from "../../page/fault.ts";
import { measureUnit, UNITS_PER_SECOND } from "../../page/fixes.ts";
import { compareLines } from "../../page/lines/compared-line.ts";
import type { LineRun } from "../../page/lines/line-run.ts";
import type { ScriptSite, Scripts, ServedPatch } from "../../source/scripts.ts";
import type { Observations } from "../rewrite/dt-supplier.ts";
import { guardFirstFrame } from "../rewrite/first-frame.ts";
import { type FaultyLine, writeLinePatch } from "../rewrite/lines.ts";
import { CannotRewrite, PatchWriter } from "../rewrite/patch-writer.ts";
import { observe } from "./observations.ts";
import { NoPatch, type Patch, type Project } from "./patch.ts";
import { ServedProgram } from "./served-program.ts";

/** How long a timer really takes at 60 Hz, in its own unit. It goes round by about that much each time it fires. */
function measureInterval({ sizes, framesPerRun }: LineRun): number {
  const seconds = framesPerRun / REFERENCE_RATE;
  const getError = (unit: number): number => Math.abs(Math.log(median(sizes) / (unit * seconds)));
  return seconds * UNITS_PER_SECOND.toSorted((a, b) => getError(a) - getError(b))[0];
}

export const describePlace = ({ sites: [site] }: PageFault): string =>
  site ? `${site.authored.file}:${site.authored.line}` : "a fault with no line";

/** Collects faulty lines, over several audits if one fault hides another, and writes one patch for all of them. */
export class LinePatcher {
  /** The faults that have no rewrite, each with the reason. */
  readonly skipped = new Map<PageFault, string>();
  readonly #scripts: Scripts;
  readonly #project: Project;
  readonly #program: ServedProgram;
  readonly #observations: Observations;
  readonly #lines = new Map<ScriptSite, { fault: PageFault; line: FaultyLine }>();

  constructor(scripts: Scripts, project: Project, diagnosis: PageDiagnosis) {
    this.#scripts = scripts;
    this.#project = project;
    this.#program = new ServedProgram(scripts);
    const lines = diagnosis.stretches.flatMap(({ traces }) => compareLines(traces));
    this.#observations = observe(this.#program, scripts, lines);
    this.addFaults(diagnosis);
  }

  get hasTimers(): boolean {
    return [...this.#lines.values()].some(({ line }) => line.interval);
  }

  /** It returns how many are new. The diagnosis may be of the game with an earlier patch. */
  addFaults(diagnosis: PageDiagnosis): number {
    const before = this.#lines.size;
    for (const fault of listFaults(diagnosis)) {
      const site = this.#findOriginalSite(fault);
      if (site && this.#lines.has(site)) continue;
      const place = site && this.#program.findAuthored(site.script, site.node);
      if (fault.sites.length === 0) this.skipped.set(fault, "the audit found no line for it");
      else if (fault.sites[0].served.library) this.skipped.set(fault, "it is in a library");
      else if (fault.advice || !fault.rule.rewrite) this.skipped.set(fault, "it has no exact replacement");
      else if (!site || !place) this.skipped.set(fault, "its source cannot be read");
      else this.#lines.set(site, { fault, line: { place, rule: fault.rule, ...this.#measure(fault) } });
    }
    return this.#lines.size - before;
  }

  /** The edits that only guard the first frame's dt. It is undefined if the game needs none. */
  findFirstFrameGuard(): ServedPatch | undefined {
    const writer = new PatchWriter(this.#program);
    try {
      guardFirstFrame(writer);
    } catch (error) {
      if (error instanceof CannotRewrite) return undefined;
      throw error;
    }
    return writer.served.size > 0 ? { edits: Object.fromEntries(writer.served) } : undefined;
  }

  /**
   * @param keepsIntervals Each timer gets the interval that it really has at 60 Hz, and not the one that is written.
   * @param firstFrameGuard What `findFirstFrameGuard` gave, to include those edits.
   */
  write(keepsIntervals: boolean, firstFrameGuard?: ServedPatch): Patch {
    const { texts, mappedFiles } = this.#program;
    const wanted = [...this.#lines.values()].flatMap(({ fault, line }) => {
      const { file } = line.place.code;
      const objection = this.#project.findObjection({ file, text: texts.get(file), edits: [] });
      if (objection) this.skipped.set(fault, objection);
      return objection ? [] : { fault, line: keepsIntervals ? line : { ...line, interval: undefined } };
    });
    const { writer, skipped } = writeLinePatch(
      this.#program,
      this.#observations,
      wanted.map(({ line }) => line),
    );
    if (firstFrameGuard) guardFirstFrame(writer);
    const rewritten = wanted.filter(
      ({ fault, line }) => !skipped.has(line) || !this.skipped.set(fault, skipped.get(line) as string),
    );
    const files = [...writer.authored].map(([file, edits]) => ({ file, text: texts.get(file), edits }));
    const [[firstSkipped, reason] = []] = this.skipped;
    if (rewritten.length === 0 && firstSkipped)
      throw new NoPatch(`${describePlace(firstSkipped)} cannot be rewritten, because ${reason}`);
    const objection = files.map((edits) => this.#project.findObjection(edits)).find(Boolean);
    if (objection) throw new NoPatch(objection);
    const needsBuild = this.#project.isServedAsItIs && files.some(({ file }) => mappedFiles.has(file));
    return {
      strategy: "lines",
      files,
      served: { edits: Object.fromEntries(writer.served) },
      intended: firstFrameGuard,
      summary: `It rewrites ${formatCount(new Set(rewritten.map(({ fault }) => describePlace(fault))).size, "line")} to use the frame's length${firstFrameGuard ? ", and stops the first frame from counting the time that the page took to load" : ""}.`,
      notes: needsBuild
        ? ["The page runs a build of these files, so build the game again after applying the patch."]
        : [],
    };
  }

  #measure({ candidate, sites: [site], rule }: PageFault): Pick<FaultyLine, "dtOperand" | "interval"> {
    // A call is not logged with its own dt, and a helper's variables are not the caller's.
    if (candidate?.line.site !== site) return {};
    const { reference, allOthers } = candidate.line;
    const units = site.served.syntax.operands.map((_, index) =>
      measureUnit([reference, ...allOthers], index + 1),
    );
    const index = units.findIndex(Boolean);
    return {
      dtOperand: index >= 0 ? { index, unitsPerSecond: units[index] as number } : undefined,
      interval: rule.cause === "dropped-remainder" ? measureInterval(reference) : undefined,
    };
  }

  /** A patch gives a file's sites new IDs, but moves none of them to another line. */
  #findOriginalSite({ sites: [found] }: PageFault): ScriptSite | undefined {
    if (!found) return undefined;
    if (this.#scripts.sites[found.id]) return this.#scripts.sites[found.id];
    const { line, syntax } = found.served;
    const onLine = this.#scripts.sites.filter(
      ({ script, node, kind, target }) =>
        script.url === found.url &&
        kind === syntax.kind &&
        script.file.findPosition(script.offset + node.start).line === line &&
        script.tree.getText(target) === syntax.target,
    );
    return onLine.find((site) => !this.#lines.has(site)) ?? onLine[0];
  }
}
