import {
  BackSide,
  type BufferAttribute,
  Color,
  DirectionalLight,
  Fog,
  Group,
  HemisphereLight,
  Mesh,
  MeshBasicMaterial,
  SphereGeometry,
  type Vector3,
} from "three";
import type { Sky } from "../types.js";

/** The sun, the sky's light, its dome and its fog. */
export class Daylight extends Group {
  // Lambert's law in three.js divides by pi.
  readonly sun = new DirectionalLight(0xffffff, Math.PI);
  readonly ambient = new HemisphereLight(0xffffff, 0xffffff, Math.PI);
  readonly dome = new Mesh(
    new SphereGeometry(1, 16, 64),
    new MeshBasicMaterial({ vertexColors: true, side: BackSide, fog: false, depthTest: false }),
  );
  /** Make it the scene's, and the land fades into the sky where the view ends. */
  readonly fog = new Fog(0);

  constructor() {
    super();
    this.dome.renderOrder = -1;
    this.dome.geometry.setAttribute("color", this.dome.geometry.getAttribute("position").clone());
    this.add(this.sun, this.sun.target, this.ambient, this.dome);
  }

  /** `reach` is the metres that are in view. */
  set(sky: Sky, reach: number): void {
    this.sun.color.fromArray(sky.direct);
    this.sun.position.fromArray(sky.towardsLight);
    this.ambient.color.fromArray(sky.ambient);
    this.ambient.groundColor.fromArray(sky.ambient).lerp(this.sun.color, 0.4).multiplyScalar(0.45);
    this.fog.color.fromArray(sky.horizon);
    this.fog.far = Math.min(reach, 2.5 / sky.extinction[1]);
    this.fog.near = sky.hasSky ? 0.2 * this.fog.far : 0;
    const places = this.dome.geometry.getAttribute("position");
    const colors = this.dome.geometry.getAttribute("color") as BufferAttribute;
    for (let i = 0; i < places.count; ++i)
      new Color(...sky.zenith)
        .lerp(this.fog.color, Math.exp(-3.6 * Math.max(places.getY(i), 0)))
        .toArray(colors.array, 3 * i);
    colors.needsUpdate = true;
  }

  /** `radius` must lie between the camera's near and far planes. */
  surround(eye: Vector3, radius: number): void {
    this.dome.position.copy(eye);
    this.dome.scale.setScalar(radius);
  }

  dispose(): void {
    this.dome.geometry.dispose();
    this.dome.material.dispose();
  }
}
