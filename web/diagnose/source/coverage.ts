// Follows which of a page's own lines have run.
import { getOrCreate } from "../../util/objects.ts";
import type { CodeCoverage } from "../page/trace.ts";
import { findOuterFunction, isInFrameFunction, looksPerFrame } from "./looks-per-frame.ts";
import { FRAME_CALL } from "./scope.ts";
import type { ScriptSite, Scripts } from "./scripts.ts";
import { toSourceLine } from "./site.ts";
import { isMotionName } from "./vocabulary.ts";

const suspicion = new WeakMap<ScriptSite, boolean>();

function isSuspicious(site: ScriptSite): boolean {
  return getOrCreate(suspicion, site, () => {
    const { tree } = site.script;
    if (site.isLibrary || (site.kind !== "update" && site.kind !== "chance")) return false;
    // A minified file mixes the game with its engine, most of which no game runs.
    return !tree.isMinified && looksPerFrame(tree, site);
  });
}

const getTarget = (site: ScriptSite): string => site.script.tree.getText(site.target);

export class CoverageTracker {
  readonly #scripts: Scripts;
  readonly #ran = new Set<number>();

  constructor(scripts: Scripts) {
    this.#scripts = scripts;
  }

  /** Returns how many of the sites are the user's own. */
  add(sites: readonly number[]): number {
    for (const id of sites) this.#ran.add(id);
    return sites.filter((id) => this.#scripts.sites[id]?.isLibrary === false).length;
  }

  hasOwnUpdates(): boolean {
    return this.#scripts.sites.some(
      ({ id, isLibrary, kind }) => !isLibrary && kind === "update" && this.#ran.has(id),
    );
  }

  /** Whether more play could reach a line that looks as if it counts frames. */
  hasUnreachedLines(): boolean {
    return this.#listUnreached().some((site) => isInFrameFunction(site.script.tree, site.node));
  }

  /** @param everyFrameSites The sites that ran in every frame. */
  summarise(everyFrameSites: readonly number[], loopSite: number): CodeCoverage {
    const { sites, unparsed } = this.#scripts;
    const own = sites.filter((site) => !site.isLibrary);
    const count = (some: readonly ScriptSite[]): { ran: number; total: number } => ({
      ran: some.filter(({ id }) => this.#ran.has(id)).length,
      total: some.length,
    });
    const updates = own.filter(({ kind }) => kind === "update");
    const findFunction = ({ script, node }: ScriptSite): unknown => findOuterFunction(script.tree, node);
    const frameFunctions = new Set(everyFrameSites.map((id) => findFunction(sites[id])));
    const describe = ({ id }: ScriptSite) => toSourceLine(this.#scripts.describe(id).authored);
    const unreached = this.#listUnreached().flatMap((site) => {
      const isInFrameLoop = frameFunctions.has(findFunction(site));
      return isInFrameLoop || isInFrameFunction(site.script.tree, site.node)
        ? { ...describe(site), isInFrameLoop }
        : [];
    });
    const loops = own.filter((site) => site.kind === "call" && FRAME_CALL.test(getTarget(site)));
    const loop = sites[loopSite] ?? loops.find(({ id }) => this.#ran.has(id));
    return {
      updates: count(updates),
      motion: count(
        updates.filter((site) => isMotionName(getTarget(site)) && !site.script.tree.isTemporary(site.target)),
      ),
      unreached,
      loop: loop && this.#scripts.describe(loop.id).authored,
      unstartedLoop: !loop && loops.length > 0 ? describe(loops[0]) : undefined,
      uninstrumented: [...unparsed],
    };
  }

  #listUnreached(): ScriptSite[] {
    return this.#scripts.sites.filter((site) => !this.#ran.has(site.id) && isSuspicious(site));
  }
}
