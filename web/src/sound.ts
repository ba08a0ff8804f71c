// Plays the engine's mixer, a little ahead of time, so that it needs no shared memory.
import type { Game } from "./game";

const SAMPLE_RATE = 48_000;
const BLOCK_FRAMES = 1024;

let audio: AudioContext | undefined;

/** A browser is silent until the player has pressed something, and a phone again after a call. */
export function wakeAudio(): AudioContext {
  audio ??= new AudioContext({ sampleRate: SAMPLE_RATE });
  if (audio.state !== "running") audio.resume().catch(() => {});
  return audio;
}

export function playSound(game: Game): void {
  /** In frames of sound, so that blocks join exactly. */
  let next = 0;
  for (const type of ["pointerup", "keydown"]) addEventListener(type, wakeAudio);
  game.keepers.add(() => {
    if (audio?.state !== "running") return;
    const now = Math.ceil(audio.currentTime * SAMPLE_RATE);
    // Enough to last until a frame that is twice as late as this one.
    const lead = Math.min(0.04 + 2 * game.seconds, 0.3) * SAMPLE_RATE;
    for (next = Math.max(next, now); next < now + lead; next += BLOCK_FRAMES) {
      const samples = game.engine.sound(BLOCK_FRAMES);
      const buffer = audio.createBuffer(2, BLOCK_FRAMES, SAMPLE_RATE);
      for (const side of [0, 1]) {
        const channel = buffer.getChannelData(side);
        for (let i = 0; i < BLOCK_FRAMES; ++i) channel[i] = samples[2 * i + side] ?? 0;
      }
      const source = new AudioBufferSourceNode(audio, { buffer });
      source.connect(audio.destination);
      source.start(next / SAMPLE_RATE);
    }
  });
}
