// Renders a video by replaying the run's log one frame at a time, so that it is smooth however slow the machine is.
import {
  BufferTarget,
  CanvasSource,
  getFirstEncodableVideoCodec,
  Mp4OutputFormat,
  Output,
  WebMOutputFormat,
} from "mediabunny";
import type { Experiment } from "../../lab/experiment/index.ts";
import { Playback } from "../../lab/playback/index.ts";
import { countAutoThreads, type Work } from "../../sim/index.ts";
import { LIMITS } from "../../util/limits.ts";
import { formatDuration, InputError } from "../../util/text/index.ts";
import { download } from "../dom/index.ts";
import type { Player } from "../player/index.ts";
import { createDeadline, runInSlices } from "../player/slices.ts";
import { TrailFader } from "../viewport/composition.ts";
import { Surface } from "../viewport/surface.ts";
import { createNumberField, showSaveForm } from "./form.ts";
import { FrameComposer, type FrameFormat } from "./frame.ts";

const FRAME_RATE = 60;
/** The file is held in memory, and at the largest size this much of it takes about 750 MB. */
const MAX_SECONDS = 60;
const DEFAULT_SECONDS = 5;
/** H.264 encoders take nothing larger, and only even sizes. */
const MAX_SIDE = 3840;
/** Thousands of small moving points need several times the usual bit rate. */
const BITS_PER_PIXEL = 0.2;
/** Frames are drawn for this many of the trails' half-lives before the clip starts, so that it opens with them. */
const TRAIL_LEAD_HALF_LIVES = 3;
/** The simulation gives the page a turn this often. */
const SLICE_MS = 10;

interface Clip extends FrameFormat {
  readonly startSeconds: number;
  readonly seconds: number;
}

function* playFrame(playback: Playback): Work {
  playback.addFrame(1000 / FRAME_RATE);
  yield* catchUp(playback);
}

function* catchUp(playback: Playback): Work {
  for (
    let deadline = createDeadline(SLICE_MS);
    !playback.work(deadline, deadline);
    deadline = createDeadline(SLICE_MS)
  )
    yield;
}

async function renderClip(
  experiment: Experiment,
  clip: Clip,
  signal: AbortSignal,
  showProgress: (fraction: number, text: string) => void,
): Promise<{ video: Blob; extension: string }> {
  const { width, height } = clip;
  const bitrate = Math.round(BITS_PER_PIXEL * width * height * FRAME_RATE);
  const codec = await getFirstEncodableVideoCodec(["avc", "vp9", "vp8"], { width, height, bitrate });
  if (!codec)
    throw new InputError(
      `This browser cannot encode a video of ${width} × ${height} pixels. Try a smaller size, or another browser.`,
    );
  const output = new Output({
    format: codec === "avc" ? new Mp4OutputFormat() : new WebMOutputFormat(),
    target: new BufferTarget(),
  });
  // A lane on this screen gets steady frames, and not the ones that it had, which on a slow machine were few.
  const playback = await Playback.create(experiment, {
    countAutoThreads,
    runWork: runInSlices,
    usesLoggedScreen: false,
  });
  const surface = new Surface(() => {});
  try {
    const composer = new FrameComposer(surface, clip);
    const source = new CanvasSource(composer.canvas, { codec, bitrate });
    output.addVideoTrack(source, { frameRate: FRAME_RATE });
    await output.start();
    const fader = new TrailFader();
    const frameCount = Math.ceil(clip.seconds * FRAME_RATE);
    const skippedFrames = Math.round(clip.startSeconds * FRAME_RATE);
    const firstDrawn = -TRAIL_LEAD_HALF_LIVES * experiment.view.trails * FRAME_RATE;
    for (let frame = -skippedFrames; frame < frameCount; frame++) {
      if (frame < 0)
        showProgress(1 + frame / skippedFrames, `Playing the first ${formatDuration(clip.startSeconds)}…`);
      else showProgress(frame / frameCount, `Rendering frame ${frame + 1} of ${frameCount}…`);
      await runInSlices(frame > -skippedFrames ? playFrame(playback) : catchUp(playback), signal);
      if (frame >= firstDrawn)
        composer.draw(playback.run, playback.nextInputTime, { trailRetention: fader.advance(playback.run) });
      if (frame >= 0) await source.add(frame / FRAME_RATE, 1 / FRAME_RATE);
    }
    await output.finalize();
    signal.throwIfAborted();
    const { mimeType, fileExtension } = output.format;
    return {
      video: new Blob([output.target.buffer as ArrayBuffer], { type: mimeType }),
      extension: fileExtension,
    };
  } finally {
    if (output.state === "started") await output.cancel();
    playback.dispose();
    surface.dispose();
  }
}

export function saveClip(player: Player): void {
  const { logIsComplete, timeline } = player;
  const lastStart = logIsComplete ? Math.max(Math.floor(timeline.nowMs / 1000 - DEFAULT_SECONDS), 0) : 0;
  const start = createNumberField("Start (s)", {
    value: Math.min(lastStart, LIMITS.seconds),
    min: 0,
    max: LIMITS.seconds,
    step: "any",
  });
  const length = createNumberField("Length (s)", {
    value: DEFAULT_SECONDS,
    min: 0.1,
    max: MAX_SECONDS,
    step: "any",
  });
  showSaveForm(player, {
    title: "Save clip",
    description: logIsComplete
      ? `Replays this run, with your changes and strokes, as a video of ${FRAME_RATE} frames a second. Past the end of the run, it plays on.`
      : "This run is too long to replay, so the video plays the current settings from their start.",
    defaultSize: "1280 × 720",
    maxSide: MAX_SIDE,
    sideStep: 2,
    fields: [start.element, length.element],
    async save(format, signal, showProgress) {
      const experiment = player.record(false);
      const clip = {
        ...format,
        startSeconds: start.input.valueAsNumber,
        seconds: length.input.valueAsNumber,
      };
      const { video, extension } = await renderClip(experiment, clip, signal, showProgress);
      download(experiment.scene + extension, video);
    },
  });
}
