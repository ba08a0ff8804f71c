// What the page and the engine say to each other. src/web/page_json.cpp is the other side.

export interface Fault {
  file: string;
  /** From 1, or 0 for none. */
  line: number;
  cause: string;
  remedy: string;
}

/** Something that the player can act on. */
export class Failure extends Error {
  constructor(
    override readonly cause: string,
    readonly remedy: string,
    readonly line = 0,
    readonly file = "",
  ) {
    const place = [file, line > 0 ? `line ${line}` : ""].filter(Boolean).join(", ");
    super(`${place && `${place}: `}${cause}\nFix: ${remedy}`);
  }

  /** As a message between threads can carry it. */
  get fault(): Fault {
    const { cause, remedy, line, file } = this;
    return { cause, remedy, line, file };
  }

  static of({ cause, remedy, line, file }: Fault): Failure {
    return new Failure(cause, remedy, line, file);
  }
}

export type Source = { preset: string; seed: string } | { recipe: string; seed: string };

/** Left, bottom, width and height, in pixels. */
export type Viewport = [number, number, number, number];

export interface Target {
  kind: "screen" | "side_by_side" | "multiview";
  framebuffer: number;
  viewports: Viewport[];
}

/** A position, and then a quaternion with its real part last. */
export type Pose = number[];

export interface Hand {
  aim: Pose | null;
  /** Right and forwards. */
  stick: [number, number] | null;
  stickPressed: boolean;
  trigger: boolean;
  squeeze: boolean;
  lower: boolean;
  upper: boolean;
}

export interface Headset {
  head: Pose | null;
  eyes: { pose: Pose; tangents: number[] }[];
  hands: (Hand | null)[];
  attended: boolean;
  floor: boolean;
  recentred: boolean;
}

export interface Controls {
  /** Each is named as in the settings file: a key or button, or with `touch` an action. */
  /** Each has the motion that came before it, so that it acts where the player then pointed. */
  presses: { name: string; touch: boolean; down: boolean; motion: [number, number] }[];
  /** Counts of the mouse, right and down. */
  motion: [number, number];
  /** The move stick and the look stick, each right and down. */
  axes: [number, number, number, number];
}

/** Whether all of the world's file is in the browser's storage, or why it cannot be. */
export type StorageState = boolean | { cause: string; remedy: string };

export interface Frame extends Controls {
  seconds: number;
  /** Seconds that a frame should take. */
  period: number;
  target: Target;
  steers: boolean;
  paused: boolean;
  storage: StorageState;
  headset?: Headset;
}

/** A waypoint or a friend. */
export interface Landmark {
  name: string;
  color: string;
  x: number;
  z: number;
}

export interface MapView {
  x: number;
  z: number;
  zoom: number;
  cut: boolean;
}

export interface Hud {
  hotbar: string[];
  slot: number;
  landmarks: Landmark[];
  /** For keys, and for touch. */
  hints: [string, string];
  tool: string;
  brush: string;
  flying: boolean;
  treasure: string;
  signal: number;
  announcement: string;
  failure: string;
  overlay: string;
}

/** Of a shared world. */
export interface Party {
  name: string;
  mayEdit: boolean;
  /** Empty while the connection is sound. */
  problem: string;
  /** Edits that the host has yet to answer. */
  unconfirmed: number;
  microphone: boolean;
  sending: boolean;
  friends: { name: string; speaking: boolean; muted: boolean }[];
  /** `who` is empty for the game's own lines. */
  chat: { who: string; text: string; fresh: boolean }[];
}

export interface Buzz {
  /** 0 or 1 for a hand in VR, and else -1. */
  side: number;
  strength: number;
  seconds: number;
}

/** Of a recipe with no mistake in it. */
export interface Findings {
  warnings: Fault[];
  seed: string;
  needsFiles: boolean;
}

/** What another engine needs, to decode a recipe's files. `Bytes` says where each is. */
export interface Decoding<Bytes> {
  files: ({ name: string } & Bytes)[];
  known: string[];
  seed: string;
}

export type Undecoded = Decoding<{ address: number; size: number }>;
export type RecipeAnswer = Findings | { undecoded: Undecoded };

export interface News {
  compiled: number;
  loaded: number;
  actions: string[];
  buzzes: Buzz[];
  leavesVr: boolean;
  newMaterials: boolean;
  scale: number;
  draws: number;
  triangles: number;
  shadowTriangles: number;
  /** To console commands, in order. A result is JSON. */
  answers: ({ result: string } | { error: Fault })[];
  /** The player's x, z and yaw. */
  place: [number, number, number];
  /** Each only when it has changed. */
  hud?: Hud;
  party?: Party;
  /** Each is of the clipboard, whose bytes are in the file `model`, or else of the stored world. */
  downloads?: { id: number; name: string; model?: string }[];
}

export interface Settings {
  numbers: Record<string, { value: number; low: number; high: number }>;
  switches: Record<string, boolean>;
  bindings: { action: string; controls: string[] }[];
}

export interface PhotoControls {
  /** Degrees, hours and metres. */
  fov: number;
  hour: number;
  focus: number;
  blurs: boolean;
  /** The picture's longest, in pixels. */
  side: number;
}

type Nothing = Record<string, never>;

/** Each call's argument, and its result. */
export interface Calls {
  loadSettings: [{ path: string }, null];
  settings: [Record<string, number | boolean>, Settings];
  bind: [{ action: string; control: string }, null];
  resetBindings: [Nothing, null];
  create: [Source & { path: string }, null];
  verify: [{ path: string }, null];
  import: [Record<"file" | "path" | "encoding" | "spacing" | "size", string>, string[]];
  saveModel: [{ file: string; path: string }, null];
  /** It writes them to `path`. */
  decodeFiles: [Decoding<{ path: string }> & { text: string; path: string }, null];
  downloaded: [{ id: number; failure: Pick<Fault, "cause" | "remedy"> | null }, null];
  open: [({ path: string } | Source) & { threads: number }, null];
  join: [{ link: string; name: string; identity: string; threads: number }, null];
  /** Whether it has joined, and so has started the game. */
  enter: [Nothing, boolean];
  frame: [Frame, News];
  idle: [{ seconds: number }, News];
  /** Follows each frame. It wakes the workers, or with none starts jobs for that long. */
  work: [{ seconds: number }, null];
  say: [{ text: string }, null];
  microphone: [{ on: boolean }, null];
  mute: [{ name: string; mutes: boolean }, null];
  run: [{ command: string }, null];
  recipe: [Nothing, string];
  /** Is answered in turn with the commands, by a `RecipeAnswer` as JSON. */
  changeRecipe: [{ text: string; applies: boolean; decoded?: string }, null];
  /** A console command whose answer is announced. */
  errand: [{ command: string }, null];
  sentence: [{ command: string; answer: string }, string];
  complete: [{ line: string }, { line: string; choices: string[] }];
  palette: [Nothing, { name: string; group: string }[]];
  /** It writes the pixels to the file, and gives how many there are along a side. */
  icon: [{ name: string; path: string }, number];
  chooseSlot: [{ slot: number }, null];
  putInSlot: [{ name: string }, null];
  /** The same of the map, if it `isNew`. With no view, it is round the player. `scale` is metres a pixel. */
  map: [
    { view: MapView | null; path: string },
    { view: MapView; scale: number; isNew: boolean; isComplete: boolean },
  ];
  waypoints: [Nothing, { names: string[]; unused: string }];
  tools: [Nothing, string[]];
  takeTool: [{ tool: number }, null];
  announce: [{ text: string }, null];
  /** The feet, then yaw and pitch. */
  flyTo: [{ place: number[] }, null];
  /** It starts the photo mode if that is not on. */
  photoMode: [Partial<PhotoControls>, PhotoControls & { size: [number, number] }];
  hasUnsavedPhotos: [Nothing, boolean];
  leavePhotoMode: [Nothing, null];
  saveSoon: [Nothing, null];
  loseContext: [Nothing, null];
  restoreContext: [Nothing, null];
}
