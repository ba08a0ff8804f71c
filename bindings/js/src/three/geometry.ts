import {
  BoxGeometry,
  BufferAttribute,
  BufferGeometry,
  InstancedBufferAttribute,
  InstancedBufferGeometry,
  Sphere,
  Vector3,
} from "three";
import { CHUNK, type Geometry, type LodNode, PARTS, type Shading } from "../types.js";

function bounded<Shape extends BufferGeometry>(shape: Shape, edge: number): Shape {
  shape.boundingSphere = new Sphere(new Vector3().setScalar(edge / 2), edge);
  return shape;
}

const shadingOf = ({ colors, light, tints }: Shading) => ({
  dye: colors,
  levels: light,
  tint: tints,
});

/** It has a group for each of `PARTS` that is not empty. */
export function chunkGeometry(given: Geometry, shading: Shading): BufferGeometry {
  const shape = bounded(new BufferGeometry(), CHUNK)
    .setIndex(new BufferAttribute(given.indices, 1))
    .setAttribute("position", new BufferAttribute(given.positions, 3))
    .setAttribute("uv", new BufferAttribute(given.uvs, 2))
    .setAttribute("normal", new BufferAttribute(given.normals, 3, true))
    .setAttribute("facing", new BufferAttribute(given.facings, 1))
    .setAttribute("material", new BufferAttribute(given.materials, 1));
  for (const [name, bytes] of Object.entries(shadingOf(shading)))
    shape.setAttribute(name, new BufferAttribute(bytes, 4, name !== "levels"));
  if (given.blendWeights.length > 0)
    shape
      .setAttribute("blendMaterials", new BufferAttribute(given.blendMaterials, 3))
      .setAttribute("blendWeights", new BufferAttribute(given.blendWeights, 3, true));
  let start = 0;
  for (const [part, end] of given.partEnds.slice(0, PARTS.length).entries()) {
    if (end > start) shape.addGroup(start, end - start, part);
    start = end;
  }
  return shape;
}

export function recolor(shape: BufferGeometry, shading: Shading): void {
  for (const [name, bytes] of Object.entries(shadingOf(shading)))
    (shape.getAttribute(name) as BufferAttribute).set(bytes).needsUpdate = true;
}

export function groundGeometry(node: LodNode, level: number): BufferGeometry {
  return bounded(new BufferGeometry(), CHUNK << level)
    .setIndex(new BufferAttribute(node.indices, 1))
    .setAttribute("position", new BufferAttribute(node.positions, 3))
    .setAttribute("normal", new BufferAttribute(node.normals, 3, true))
    .setAttribute("morph", new BufferAttribute(node.morphs, 1))
    .setAttribute("seaDepth", new BufferAttribute(node.seaDepths, 1))
    .setAttribute("daylight", new BufferAttribute(node.daylight, 1, true))
    .setAttribute("top", new BufferAttribute(node.tops, 4, true))
    .setAttribute("side", new BufferAttribute(node.sides, 4, true))
    .setAttribute("canopy", new BufferAttribute(node.canopies, 4, true));
}

const cube = new BoxGeometry().deleteAttribute("uv");

export function boxGeometry({ boxes }: LodNode, level: number): BufferGeometry {
  const shape = new InstancedBufferGeometry().copy(
    cube as BufferGeometry as InstancedBufferGeometry,
  );
  shape.instanceCount = boxes.kinds.length;
  return bounded(shape, CHUNK << level)
    .setAttribute("low", new InstancedBufferAttribute(boxes.mins, 3))
    .setAttribute("high", new InstancedBufferAttribute(boxes.maxes, 3))
    .setAttribute("paint", new InstancedBufferAttribute(boxes.colors, 3, true))
    .setAttribute("kind", new InstancedBufferAttribute(boxes.kinds, 1));
}
