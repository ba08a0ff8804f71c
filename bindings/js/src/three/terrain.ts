import {
  type BufferGeometry,
  DataArrayTexture,
  Group,
  LinearMipmapLinearFilter,
  type Material,
  Mesh,
  type PerspectiveCamera,
  type Ray,
  RepeatWrapping,
  SRGBColorSpace,
  Vector3,
  Vector4,
} from "three";
import {
  CHUNK,
  type HorizonChange,
  type MeshChange,
  PARTS,
  type Polled,
  type Triple,
  type View,
} from "../types.js";
import type { Viewer, World } from "../world.js";
import { Daylight } from "./daylight.js";
import { boxGeometry, chunkGeometry, groundGeometry, recolor } from "./geometry.js";
import { boxMaterial, chunkMaterial, groundMaterial, Looks } from "./materials.js";

const TEXTURE_SIZE = 32;

/**
 * A world in a three.js scene: its chunks, its horizon and its daylight. It takes all of the
 * world's polls, and is drawn by WebGLRenderer. You may move and turn it.
 */
export class Terrain extends Group {
  readonly daylight = new Daylight();
  /** Whether all that is in view has come. */
  loaded = false;
  /** Is given each poll, for its colliders and instances. */
  onPoll: (polled: Polled) => void = () => {};

  readonly #looks: Looks;
  readonly #parts: Material[];
  /** For the ground and the boxes of each level. */
  readonly #levels = new Map<number, [Material, Material]>();
  readonly #meshes = new Map<string, Mesh>();
  #viewer: Promise<Viewer> | undefined;
  #materialCount = 0;
  #isUpdating = false;
  #isDisposed = false;

  private constructor(
    readonly world: World,
    readonly view: Readonly<View & { meshes: number }>,
    lightGlsl: string,
  ) {
    super();
    this.#looks = new Looks(lightGlsl);
    this.#parts = PARTS.map((part) => chunkMaterial(this.#looks, part));
    this.add(this.daylight);
  }

  /** By default it shows full detail to 128 m, and under a sky a horizon of 2,048 m. */
  static async create(world: World, view: View = {}): Promise<Terrain> {
    const { hasSky } = await world.sky(12);
    const meshes = view.meshes ?? 128;
    const horizon = hasSky ? (view.horizon ?? (meshes < 64 ? 0 : 2048)) : 0;
    const terrain = new Terrain(world, { ...view, meshes, horizon }, await world.lightGlsl());
    await terrain.setHour((await world.run("time")).hour as number);
    return terrain;
  }

  /** From 0 to 24; the sun rises at 6. */
  async setHour(hour: number): Promise<void> {
    const sky = await this.world.sky(hour);
    this.daylight.set(sky, Math.max(this.view.meshes, this.view.horizon ?? 0));
    const { hasSky, ambient, sun, sea, mirrored } = this.#looks.uniforms;
    hasSky.value = sky.hasSky;
    ambient.value.fromArray(sky.ambient);
    sun.value.fromArray(sky.direct);
    sea.value.fromArray(sky.sea);
    mirrored.value.fromArray(sky.horizon);
  }

  /** Call it once a frame. You need not wait for it: it returns at once while another is at work. */
  async update(camera: PerspectiveCamera): Promise<void> {
    const eye = this.worldToLocal(camera.getWorldPosition(new Vector3()));
    this.daylight.surround(eye, Math.sqrt(camera.near * camera.far));
    if (this.#isUpdating || !this.#isLive()) return;
    this.#isUpdating = true;
    try {
      const ahead = this.worldToLocal(camera.localToWorld(new Vector3(0, 0, -1))).sub(eye);
      this.#viewer ??= this.world.addViewer(eye.toArray(), this.view);
      const viewer = await this.#viewer;
      const [, polled] = await Promise.all([
        viewer.move(eye.toArray(), ahead.toArray()),
        this.world.poll(),
      ]);
      if (polled.materialCount !== this.#materialCount)
        await this.#loadTextures(polled.materialCount);
      if (!this.#isLive()) return;
      for (const change of polled.meshes) this.#takeChunk(change);
      for (const change of polled.horizon) this.#takeNode(change);
      this.loaded = polled.loaded;
      this.onPoll(polled);
    } catch (error) {
      if (this.#isLive()) throw error;
    } finally {
      this.#isUpdating = false;
    }
  }

  /** The point of the scene where a ray meets the land, within so many metres. */
  async pick(ray: Ray, reach = 512): Promise<Vector3 | null> {
    this.updateWorldMatrix(true, false);
    const local = ray.clone().applyMatrix4(this.matrixWorld.clone().invert());
    const hit = await this.world.ray(local.origin.toArray(), local.direction.toArray(), reach);
    return hit && this.localToWorld(local.at(hit.distance, new Vector3()));
  }

  /** Digs a ball where a ray meets the land, and gives how many voxels changed. */
  async dig(ray: Ray, radius = 2.5): Promise<number> {
    const point = await this.pick(ray);
    return point
      ? this.world.brush({ tool: "dig", centre: this.worldToLocal(point).toArray(), radius })
      : 0;
  }

  /** Frees what it has on the GPU, and its viewer. The world stays open. */
  async dispose(): Promise<void> {
    if (this.#isDisposed) return;
    this.#isDisposed = true;
    for (const name of this.#meshes.keys()) this.#remove(name);
    for (const material of [this.#parts, ...this.#levels.values()].flat()) material.dispose();
    this.#looks.uniforms.textures.value?.dispose();
    this.daylight.dispose();
    const viewer = await this.#viewer?.catch(() => undefined);
    await viewer?.remove().catch((error) => {
      if (this.world.isOpen) throw error;
    });
  }

  #isLive(): boolean {
    return !this.#isDisposed && this.world.isOpen;
  }

  /** A layer for the top, a side and the bottom of each material. */
  async #loadTextures(count: number): Promise<void> {
    const layers = await Promise.all(
      Array.from({ length: count }, (_, material) =>
        (["top", "side", "bottom"] as const).map((facing) =>
          this.world.texture(material, facing, TEXTURE_SIZE),
        ),
      ).flat(),
    );
    const pixels = new Uint8Array(layers.length * 4 * TEXTURE_SIZE ** 2);
    for (const [i, layer] of layers.entries()) pixels.set(layer, i * layer.length);
    const { textures } = this.#looks.uniforms;
    textures.value?.dispose();
    textures.value = Object.assign(
      new DataArrayTexture(pixels, TEXTURE_SIZE, TEXTURE_SIZE, layers.length),
      {
        colorSpace: SRGBColorSpace,
        wrapS: RepeatWrapping,
        wrapT: RepeatWrapping,
        minFilter: LinearMipmapLinearFilter,
        generateMipmaps: true,
        needsUpdate: true,
      },
    );
    this.#materialCount = count;
  }

  #remove(name: string): void {
    this.#meshes.get(name)?.removeFromParent().geometry.dispose();
    this.#meshes.delete(name);
  }

  #place(
    name: string,
    chunk: Triple,
    geometry: BufferGeometry,
    material: Material | Material[],
  ): void {
    const mesh = new Mesh(geometry, material);
    mesh.name = name;
    mesh.position.fromArray(chunk).multiplyScalar(CHUNK);
    mesh.matrixAutoUpdate = false;
    mesh.updateMatrix();
    this.#meshes.set(name, mesh);
    this.add(mesh);
  }

  #takeChunk(change: MeshChange): void {
    const name = `chunk ${change.chunk}`;
    if (change.kind !== "recolored") this.#remove(name);
    if (change.kind === "went") return;
    const old = this.#meshes.get(name);
    if (change.geometry)
      this.#place(name, change.chunk, chunkGeometry(change.geometry, change), this.#parts);
    else if (old) recolor(old.geometry, change);
  }

  #takeNode(change: HorizonChange): void {
    const { level, chunk } = change;
    const [ground, boxes] = [`ground ${level} ${chunk}`, `boxes ${level} ${chunk}`];
    this.#remove(ground);
    this.#remove(boxes);
    if (change.kind === "went") return;
    const ranges = new Vector4(...change.morphRange, ...change.canopyRange).multiplyScalar(
      this.view.meshes,
    );
    const materials = this.#levels.get(level) ?? [
      groundMaterial(this.#looks, ranges),
      boxMaterial(this.#looks, ranges),
    ];
    this.#levels.set(level, materials);
    if (change.indices.length > 0)
      this.#place(ground, chunk, groundGeometry(change, level), materials[0]);
    if (change.boxes.kinds.length > 0)
      this.#place(boxes, chunk, boxGeometry(change, level), materials[1]);
  }
}
