// Runs on the browser's audio thread, and posts the microphone's samples to the page.
export type {};

declare class AudioWorkletProcessor {
  readonly port: MessagePort;
}
declare function registerProcessor(name: string, processor: typeof AudioWorkletProcessor): void;

/** About 10 ms. */
const BLOCKS_A_MESSAGE = 4;

class Recorder extends AudioWorkletProcessor {
  private samples: number[] = [];
  private blocks = 0;

  process(inputs: Float32Array[][]): boolean {
    this.samples.push(...(inputs[0]?.[0] ?? []));
    if (++this.blocks % BLOCKS_A_MESSAGE === 0 && this.samples.length > 0)
      this.port.postMessage(Float32Array.from(this.samples.splice(0)));
    return true;
  }
}

registerProcessor("recorder", Recorder);
