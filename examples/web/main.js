// Drag to turn, scroll to move in, and double-click to dig. ?world=dungeon chooses another preset.
import { World } from "karst-voxel";
import { Terrain } from "karst-voxel/three";
import { PerspectiveCamera, Raycaster, Scene, Vector2, WebGLRenderer } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";

const world = await World.open(new URLSearchParams(location.search).get("world") ?? "overworld");
const terrain = await Terrain.create(world);
const scene = new Scene().add(terrain);
scene.fog = terrain.daylight.fog;

const renderer = new WebGLRenderer({ antialias: true });
document.body.append(renderer.domElement);
const camera = new PerspectiveCamera(70, 1, 0.2, 4096);
const { body, yaw } = await world.spawn();
camera.position.fromArray(body.feet).y += 1.6;
const controls = new OrbitControls(camera, renderer.domElement);
controls.target.setFromCylindricalCoords(8, Math.PI * (1 - yaw / 180), -1).add(camera.position);
controls.update();

window.onresize = () => {
  renderer.setSize(innerWidth, innerHeight);
  camera.aspect = innerWidth / innerHeight;
  camera.updateProjectionMatrix();
};
window.onresize();

window.ondblclick = ({ x, y }) => {
  const pointer = new Raycaster();
  pointer.setFromCamera(new Vector2((2 * x) / innerWidth - 1, 1 - (2 * y) / innerHeight), camera);
  terrain.dig(pointer.ray, 3);
};

renderer.setAnimationLoop(() => {
  terrain.update(camera);
  document.title = terrain.loaded ? "Karst in three.js" : "Loading";
  renderer.render(scene, camera);
});
