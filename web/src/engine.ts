// Downloads the engine, and calls it.
import { type Calls, Failure } from "./messages";

/** The build writes it in. */
declare const ENGINE: { folder: string; bytes: Record<"threads" | "slices", number> };

export type Write = (
  stream: { node: FileNode },
  from: Int8Array,
  start: number,
  length: number,
  position: number,
  mayOwn?: boolean,
) => number;

export interface FileNode {
  /** It may be longer than the file. */
  contents: Uint8Array<ArrayBuffer>;
  usedBytes: number;
  stream_ops: { write: Write };
}

/** Emscripten's files in memory, as far as the page uses them. */
export interface Files {
  mkdirTree(path: string): void;
  chdir(path: string): void;
  readdir(path: string): string[];
  readFile(path: string): Uint8Array<ArrayBuffer>;
  /** With `canOwn` it keeps the bytes, and makes no copy. */
  writeFile(path: string, bytes: Uint8Array | string, options?: { canOwn: boolean }): void;
  unlink(path: string): void;
  analyzePath(path: string): { exists: boolean };
  stat(path: string): { size: number };
  lookupPath(path: string): { node: FileNode };
}

interface Module {
  FS: Files;
  GL: {
    framebuffers: (WebGLFramebuffer | null)[];
    getNewId(table: unknown[]): number;
    registerContext(gl: WebGL2RenderingContext, attributes: object): number;
    makeContextCurrent(handle: number): void;
  };
  UTF8ToString(at: number): string;
  stringToNewUTF8(text: string): number;
  _free(at: number): void;
  _karst_page_call(request: number): number;
  _karst_page_sound(frames: number): number;
  _karst_page_record(frames: number): number;
}

async function download(
  url: URL,
  size: number,
  progress: (done: number) => void,
): Promise<Response> {
  const response = await fetch(url).catch(() => undefined);
  if (!response?.ok || !response.body)
    throw new Failure(
      "the game could not be downloaded",
      "check the connection, and load the page again",
    );
  let received = 0;
  const counter = new TransformStream<Uint8Array<ArrayBuffer>, BufferSource>({
    transform(chunk, output) {
      received += chunk.length;
      progress(received / size);
      output.enqueue(chunk);
    },
  });
  const bytes = response.body.pipeThrough(counter).pipeThrough(new DecompressionStream("gzip"));
  return new Response(bytes, { headers: { "Content-Type": "application/wasm" } });
}

export class Engine {
  /** `threads` are its workers. With none it works in slices of each frame. */
  private constructor(
    private readonly module: Module,
    private readonly memory: WebAssembly.Memory,
    readonly threads: number,
  ) {}

  static load(progress: (done: number) => void): Promise<Engine> {
    if (!crossOriginIsolated || typeof SharedArrayBuffer !== "function")
      return Engine.start(0, progress);
    // One core is left for the frame. A phone may refuse so much shared memory.
    const threads = Math.min(Math.max(navigator.hardwareConcurrency - 1, 1), 4);
    return Engine.start(threads, progress).catch(() => Engine.start(0, progress));
  }

  /** `page` is the page's address, which a Web Worker has to be told. */
  static async start(
    threads: number,
    progress: (done: number) => void,
    page = location.href,
  ): Promise<Engine> {
    const variant = threads > 0 ? "threads" : "slices";
    const address = (ending: string) => new URL(`${ENGINE.folder}/${variant}.${ending}`, page);
    const [script, code] = await Promise.all([
      import(/* @vite-ignore */ address("js").href),
      WebAssembly.compileStreaming(download(address("wasmz"), ENGINE.bytes[variant], progress)),
    ]);
    const isMemory = (value: unknown) => value instanceof WebAssembly.Memory;
    let memory: unknown;
    const module: Module = await new Promise((resolve, reject) => {
      const instantiateWasm = (
        imports: WebAssembly.Imports,
        use: (instance: WebAssembly.Instance, code: WebAssembly.Module) => void,
      ) =>
        WebAssembly.instantiate(code, imports).then((instance) => {
          memory = [instance.exports, ...Object.values(imports)]
            .flatMap(Object.values)
            .find(isMemory);
          use(instance, code);
        }, reject);
      // The saver has a thread too, or in a friend's world the connection.
      script.default({ instantiateWasm, poolSize: threads + 1 }).then(resolve, reject);
    });
    return new Engine(module, memory as WebAssembly.Memory, threads);
  }

  get files(): Files {
    return this.module.FS;
  }

  private font?: Promise<void>;

  /** For the panels in a headset, and friends' names. Without it they have a plainer one. */
  loadFont(): Promise<void> {
    this.font ??= fetch("font.ttf")
      .then(async (response) => {
        if (response.ok)
          this.files.writeFile("/home/font.ttf", new Uint8Array(await response.arrayBuffer()));
      })
      .catch(() => {});
    return this.font;
  }

  /** It never shrinks. */
  get memoryBytes(): number {
    return this.memory.buffer.byteLength;
  }

  /** A copy of some of its memory. */
  bytesAt(address: number, size: number): Uint8Array<ArrayBuffer> {
    return new Uint8Array(this.memory.buffer, address, size).slice();
  }

  /** Throws a Failure. */
  call<Name extends keyof Calls>(name: Name, given: Calls[Name][0]): Calls[Name][1] {
    const request = this.module.stringToNewUTF8(JSON.stringify([name, given]));
    const reply = JSON.parse(this.module.UTF8ToString(this.module._karst_page_call(request)));
    this.module._free(request);
    if (reply.error) throw Failure.of(reply.error);
    return reply.result;
  }

  /** The next samples, left and right in turn. They last until the next call. */
  sound(frames: number): Float32Array {
    const at = this.module._karst_page_sound(frames);
    return new Float32Array(this.memory.buffer, at, 2 * frames);
  }

  /** Gives it samples from the microphone. */
  record(samples: Float32Array): void {
    const at = this.module._karst_page_record(samples.length);
    new Float32Array(this.memory.buffer, at, samples.length).set(samples);
  }

  /** Has it draw with that context, which may be one that has been lost and restored. */
  drawWith(gl: WebGL2RenderingContext): void {
    const { GL } = this.module;
    GL.makeContextCurrent(
      GL.registerContext(gl, { majorVersion: 2, enableExtensionsByDefault: false }),
    );
    // Where OpenGL is emulated, flat varyings from the last vertex cost a copy of every index buffer.
    const provoking = gl.getExtension("WEBGL_provoking_vertex");
    provoking?.provokingVertexWEBGL(provoking.FIRST_VERTEX_CONVENTION_WEBGL);
  }

  private framebufferName = 0;

  /** The name by which it knows that framebuffer, until the next call. */
  nameOf(framebuffer: WebGLFramebuffer | null): number {
    const { GL } = this.module;
    this.framebufferName ||= GL.getNewId(GL.framebuffers);
    GL.framebuffers[this.framebufferName] = framebuffer;
    return this.framebufferName;
  }
}
