// Reads and writes the experiment in the address bar. A capture may be too long for a URL. The URL then has only
// its name, and its frames go into the history entry, which survives a reload.
import {
  type Experiment,
  type LaneSpec,
  parseExperiment,
  readLink,
  writeLink,
} from "../../lab/experiment/index.ts";
import { formatList, quote } from "../../util/text/index.ts";

/** The captures that did not fit in the URL, by lane index. */
type OmittedCaptures = Record<number, LaneSpec>;

const STAND_IN_DISPLAY = "60";

const getCaptureKey = (lane: number | string): string => `capture${lane}`;

/** Writes a link. Until it fits, it leaves out the walls, and then replaces the longest captures with steady displays. */
export function writeAddressLink(settings: Experiment): {
  link: string;
  omitted: OmittedCaptures;
  walls?: Experiment["input"];
} {
  const whole = writeLink(settings);
  if (!whole && settings.input.length > 0)
    return { ...writeAddressLink({ ...settings, input: [] }), walls: settings.input };
  const displays = [...settings.displays];
  const omitted: OmittedCaptures = {};
  const longestFirst = [...displays.entries()].sort(
    ([, a], [, b]) => (b.frameMs?.length ?? 0) - (a.frameMs?.length ?? 0),
  );
  let link = whole;
  for (const [index, { frameMs, ...lane }] of longestFirst) {
    if (link || !frameMs) break;
    omitted[index] = displays[index];
    displays[index] = { ...lane, display: STAND_IN_DISPLAY };
    link = writeLink({ ...settings, displays });
  }
  const captureNames = new URLSearchParams(
    Object.entries(omitted).map(([index, { display }]) => [getCaptureKey(index), display]),
  );
  return { link: [String(captureNames), link].filter(Boolean).join("&"), omitted };
}

/** The experiment in the address, if there is one. `problem` says which of its captures are missing. */
export async function readAddress(): Promise<{ experiment?: Experiment; problem?: string }> {
  const fragment = new URLSearchParams(location.hash.slice(1));
  // Browsers keep history entries across releases, so this key must not change.
  const stored: OmittedCaptures = history.state?.leftOut ?? {};
  const walls: Experiment["input"] | undefined = history.state?.walls;
  const written = await readLink(fragment);
  if (!written) return {};
  const linked = walls ? parseExperiment({ ...written, input: walls }) : written;
  const omittedLanes = [...linked.displays.keys()].filter((index) => fragment.has(getCaptureKey(index)));
  if (omittedLanes.length === 0) return { experiment: linked };

  const displays = linked.displays.map(
    (lane, index) => (omittedLanes.includes(index) && stored[index]) || lane,
  );
  const experiment = parseExperiment({ ...linked, displays });
  const missingNames = omittedLanes
    .filter((index) => !stored[index])
    .map((index) => quote(fragment.get(getCaptureKey(index)) ?? ""));
  if (missingNames.length === 0) return { experiment };
  const problem = `This link had no room for ${formatList(missingNames)}, so a steady ${STAND_IN_DISPLAY} fps is used instead. Drop the file on the page to replay it.`;
  return { experiment, problem };
}
