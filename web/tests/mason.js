// Works out how a player can build a model: in what order, from where, and pointing at what.
// Voxels are as the console's `get` gives them. Looks are a yaw and a pitch in degrees.

const EYE_HEIGHT = 1.62;
const AIR = { material: "air" };
const SCAFFOLD = { material: "dirt" };
const HEADINGS = ["north", "east", "south", "west"];
const FACES = [
  [0, 1, 0],
  [1, 0, 0],
  [-1, 0, 0],
  [0, 0, 1],
  [0, 0, -1],
  [0, -1, 0],
];
const LOOKS = [-50, -25, -75, 0, 25, 55].flatMap((pitch) =>
  Array.from({ length: 12 }, (_, i) => [30 * i, pitch]),
);

const plus = (a, b, times = 1) => a.map((value, i) => value + b[i] * times);
const headingOf = ([x, , z]) => HEADINGS[Math.round(Math.atan2(x, -z) / (Math.PI / 2)) & 3];
export const turnBetween = (from, to) => [((to[0] - from[0] + 540) % 360) - 180, to[1] - from[1]];

function directionOf(look) {
  const [yaw, pitch] = look.map((degrees) => (degrees * Math.PI) / 180);
  return [Math.sin(yaw) * Math.cos(pitch), Math.sin(pitch), -Math.cos(yaw) * Math.cos(pitch)];
}

const halfOf = ({ state }) => [state?.half, state?.type].find((one) => /^(top|bottom)$/.test(one));

/** Whether the middle of that face, or of its upper or lower half, can be built against. */
function bears(voxel, normal, isHigh) {
  const { material, state } = voxel;
  if (/_(stairs|slab)$/.test(material))
    return (halfOf(voxel) === "top") === (normal[1] === 0 ? isHigh : normal[1] > 0);
  if (/_(wall|fence|pane|table)$/.test(material)) return normal[1] > 0;
  return (
    (!state || "axis" in state) && !/^(air|water|poppy|cornflower|buttercup)$|carpet/.test(material)
  );
}

/** Whether it comes out as wanted, by the rules in docs/playing.md. */
function suits(wanted, normal, isHigh, direction) {
  const { axis, hanging, facing } = wanted.state ?? {};
  const facesOut = /trapdoor|ladder|wall_torch/.test(wanted.material);
  return (
    (!axis || normal["xyz".indexOf(axis)] !== 0) &&
    (!hanging || (hanging === "true") === normal[1] < 0) &&
    (!halfOf(wanted) || (halfOf(wanted) === "top") === isHigh) &&
    (!facing ||
      (facesOut
        ? normal[1] === 0 && facing === headingOf(normal)
        : facing === headingOf(direction)))
  );
}

export class Mason {
  look = [0, 0];

  /** `land` and `model` map "x,y,z" to a voxel. `hands` are from hands.js. */
  constructor(land, model, hands) {
    Object.assign(this, { world: new Map(land), model, hands });
  }

  at(place) {
    return this.world.get(`${place.map(Math.floor)}`) ?? (place[1] < 0 ? SCAFFOLD : AIR);
  }

  /** Room for a body, outside the voxel that is to be filled, and a clear sight of the point. */
  canStand(point, direction, metres, filled) {
    const eye = plus(point, direction, -metres);
    for (const x of [-0.35, 0.35])
      for (const z of [-0.35, 0.35])
        for (const y of [-EYE_HEIGHT - 0.02, -0.7, 0.2]) {
          const corner = plus(eye, [x, y, z]).map(Math.floor);
          if (this.at(corner).material !== "air" || `${corner}` === `${filled}`) return false;
        }
    for (let along = 0; along < metres - 0.25; along += 0.05) {
      const place = plus(eye, direction, along);
      if (FACES.some((face) => this.at(plus(place, face, 0.05)).material !== "air")) return false;
    }
    return true;
  }

  /** The way to point at that spot on a face with the least turn of the head. */
  stance(point, normal, filled, accepts = () => true) {
    const turn = (look) => Math.hypot(...turnBetween(this.look, look));
    for (const look of LOOKS.toSorted((a, b) => turn(a) - turn(b))) {
      const direction = directionOf(look);
      if (
        direction.reduce((sum, part, i) => sum + part * normal[i], 0) > -0.3 ||
        !accepts(direction)
      )
        continue;
      const metres = [3, 4.5, 2, 1.3].find((one) => this.canStand(point, direction, one, filled));
      if (metres) return { feet: plus(plus(point, direction, -metres), [0, -EYE_HEIGHT, 0]), look };
    }
  }

  toPlace(place, wanted) {
    for (const normal of FACES) {
      for (const isHigh of normal[1] === 0 ? [false, true] : [normal[1] < 0]) {
        if (!bears(this.at(plus(place, normal, -1)), normal, isHigh)) continue;
        const height = normal[1] !== 0 ? 0.5 : isHigh ? 0.75 : 0.3;
        const point = plus(plus(place, [0.5, height, 0.5]), normal, -0.5);
        const found = this.stance(point, normal, place, (direction) =>
          suits(wanted, normal, isHigh, direction),
        );
        if (found) return found;
      }
    }
  }

  toReach(place) {
    return FACES.map((normal) =>
      this.stance(plus(plus(place, [0.5, 0.5, 0.5]), normal, 0.5), normal),
    ).find(Boolean);
  }

  async press(button, { feet, look }, ...more) {
    await this.hands.stand(feet, look);
    this.look = look;
    await this.hands[button](...more);
  }

  async note(place, voxel) {
    await this.hands.see(place, voxel.material);
    this.world.set(`${place}`, voxel);
  }

  async dig(place) {
    await this.hands.take("blocks");
    await this.press("dig", this.toReach(place), place);
    await this.note(place, AIR);
  }

  async place(place, wanted, stance) {
    await this.hands.take("blocks", wanted.material);
    await this.press("place", stance);
    await this.note(place, wanted);
    if (/_door$/.test(wanted.material)) await this.note(plus(place, [0, 1, 0]), wanted);
    if (wanted.state?.open !== "true") return;
    // A hatch lies low in its voxel, and a gate stands in the middle.
    const isHatch = /trapdoor/.test(wanted.material);
    this.world.set(`${place}`, AIR);
    await this.press(
      "place",
      this.stance(plus(place, [0.5, isHatch ? 0.15 : 0.8, 0.5]), [0, 1, 0], place),
    );
    await this.note(place, wanted);
  }

  /** Draws the longest row of its like that starts there, if that is worth the line tool. */
  async draw(first, wanted, stance) {
    const isDue = (place) => {
      const { material, state } = this.model.get(`${place}`) ?? AIR;
      return (
        this.at(place).material === "air" &&
        material === wanted.material &&
        state?.axis === wanted.state?.axis &&
        state?.facing === wanted.state?.facing &&
        halfOf({ state }) === halfOf(wanted)
      );
    };
    for (const step of [
      [1, 0, 0],
      [0, 0, 1],
    ]) {
      const row = [];
      while (isDue(plus(first, step, row.length))) row.push(plus(first, step, row.length));
      for (; row.length >= 5; row.pop()) {
        const end = this.toPlace(row.at(-1), SCAFFOLD);
        // A line goes round the player.
        if (!end || end.feet[1] < first[1] + 1) continue;
        await this.hands.take("line", wanted.material);
        await this.press("place", stance);
        await this.press("place", end);
        for (const place of row) await this.note(place, wanted);
        return true;
      }
    }
    return false;
  }

  /** Against a block that is put up for the purpose, and taken down again. */
  async placeWithScaffold(place, wanted) {
    for (const beside of FACES.map((face) => plus(place, face))) {
      const first = this.at(beside).material === "air" && this.toPlace(beside, SCAFFOLD);
      if (!first) continue;
      this.world.set(`${beside}`, SCAFFOLD);
      const second = this.toPlace(place, wanted);
      this.world.set(`${beside}`, AIR);
      if (!second) continue;
      await this.place(beside, SCAFFOLD, first);
      await this.place(place, wanted, second);
      await this.dig(beside);
      return true;
    }
    return false;
  }

  /** Layer by layer, and in each as much as can be before the material in hand is changed. */
  async build() {
    const due = () =>
      [...this.model]
        .map(([key, wanted]) => [key.split(",").map(Number), wanted])
        .filter(([place, wanted]) => this.at(place).material !== wanted.material);
    for (const [place] of due()) if (this.at(place).material !== "air") await this.dig(place);
    for (let left = due(), held; left.length > 0; left = due()) {
      const rank = ([place, { material }]) =>
        material === "water" ? 99 : place[1] + (material === held ? 0 : 0.5);
      left.sort((a, b) => rank(a) - rank(b));
      const next = left.find(
        ([place, wanted]) => wanted.state?.half !== "upper" && this.toPlace(place, wanted),
      );
      // What would be walled in goes first.
      const stuck = left.filter((one) => !next || rank(one) < next[0][1] - 1);
      let hasBuilt = false;
      for (const one of stuck) hasBuilt ||= await this.placeWithScaffold(...one);
      if (hasBuilt) continue;
      if (!next) throw new Error(`no way to place ${JSON.stringify(left[0])}`);
      const stance = this.toPlace(...next);
      if (!(await this.draw(...next, stance))) await this.place(...next, stance);
      held = next[1].material;
    }
  }
}
