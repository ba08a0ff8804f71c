// Opens the microphone while the engine wants it, and feeds it the samples.
import type { Game } from "./game";
import recorderAddress from "./recorder?worker&url";
import { wakeAudio } from "./sound";

async function makeRecorder(use: (samples: Float32Array) => void): Promise<AudioWorkletNode> {
  const audio = wakeAudio();
  await audio.audioWorklet.addModule(recorderAddress);
  const recorder = new AudioWorkletNode(audio, "recorder", {
    numberOfOutputs: 0,
    channelCount: 1,
    channelCountMode: "explicit",
  });
  recorder.port.onmessage = ({ data }: MessageEvent<Float32Array>) => use(data);
  return recorder;
}

function excuseFor(error: unknown): string {
  if (!isSecureContext) return "a browser allows it only over HTTPS";
  if (error instanceof DOMException && error.name === "NotAllowedError")
    return "allow it in the browser's settings for this page";
  return error instanceof Error ? error.message : `${error}`;
}

export function offerMicrophone(game: Game): void {
  let recorder: Promise<AudioWorkletNode> | undefined;
  /** Set while it is wanted. */
  let wish: AbortController | undefined;

  function giveUp(excuse: string): void {
    game.engine.call("microphone", { on: false });
    game.engine.call("announce", { text: `The microphone is off: ${excuse}` });
  }

  async function open(signal: AbortSignal): Promise<void> {
    const stream = await navigator.mediaDevices.getUserMedia({
      audio: { echoCancellation: true, noiseSuppression: true, autoGainControl: true },
    });
    const close = () => {
      for (const track of stream.getTracks()) track.stop();
    };
    if (signal.aborted) return close();
    signal.addEventListener("abort", close);
    for (const track of stream.getTracks())
      track.onended = () => giveUp("it was unplugged, or taken by another app");
    recorder ??= makeRecorder((samples) =>
      game.hasStopped ? wish?.abort() : game.engine.record(samples),
    );
    const node = await recorder;
    if (signal.aborted) return;
    const source = wakeAudio().createMediaStreamSource(stream);
    source.connect(node);
    signal.addEventListener("abort", () => source.disconnect());
  }

  game.keepers.add(({ party }) => {
    if (!party || party.microphone === !!wish) return;
    wish?.abort();
    wish = party.microphone ? new AbortController() : undefined;
    if (wish) open(wish.signal).catch((error) => giveUp(excuseFor(error)));
  });
}
