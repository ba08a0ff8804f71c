// A player's hands on each kind of device. All that they take, point at and press goes through its
// own controls. Only their feet are moved by the console.
import { turnBetween } from "./mason.js";
import { emulator } from "./quest.js";
import { drawNothing, frames, playable, run, screenshot, until, visitor } from "./support.js";

const labelOf = (material) => material.replaceAll("_", " ");
const chosen = (page, list) =>
  page.evaluate(
    (id) =>
      document.querySelector(`#${id} [aria-pressed=true]`)?.[id === "tools" ? "value" : "title"],
    list,
  );

class Hands {
  look = [0, 0];

  /** Ready to build, and flying, in a flat world. */
  static async open(t, options = {}, before = []) {
    const user = await visitor(t, { ...options, before: [drawNothing, ...before] });
    const hands = Object.assign(new this(), { user, page: await user.play("?world=flat") });
    await hands.start();
    return hands;
  }

  async take(tool, material) {
    const [toolNow, held] = [await chosen(this.page, "tools"), await chosen(this.page, "hotbar")];
    const label = material && labelOf(material);
    if (label && label !== held) await this.takeMaterial(label);
    if (tool !== toolNow) await this.takeTool(tool);
    await until(
      async () =>
        (await chosen(this.page, "tools")) === tool &&
        (await chosen(this.page, "hotbar")) === (label ?? held),
      5,
    );
  }

  async stand(feet, look) {
    await this.turnTo(look);
    await run(this.page, `tp ${feet.join(" ")}`);
  }

  async photograph(name) {
    const draw = (draws) =>
      this.page.evaluate((value) => void Object.assign(window, { draws: value }), draws);
    await draw(true);
    await frames(this.page, 5);
    await screenshot(this.page, name);
    await draw(false);
  }

  see(place, material) {
    return until(
      async () => (await run(this.page, `get ${place.join(" ")}`)).material === material,
      5,
    ).catch(async () => {
      await this.photograph("cottage-fault");
      throw new Error(`no ${material} came at ${place}`);
    });
  }
}

export class Desk extends Hands {
  async start() {
    await this.lock();
    await this.page.keyboard.press("KeyF");
  }

  lock() {
    const isLocked = () => this.page.evaluate(() => document.pointerLockElement !== null);
    return until(async () => (await isLocked()) || void (await this.page.mouse.click(240, 135)));
  }

  async takeMaterial(label) {
    await this.page.keyboard.press("KeyI");
    await this.page.locator("#search:focus").waitFor();
    await this.page.keyboard.type(label);
    await this.page.keyboard.press("Enter");
    await this.page.locator("#palette").waitFor({ state: "hidden" });
    await until(() => this.page.evaluate(() => document.pointerLockElement !== null), 5);
  }

  async takeTool(tool) {
    while ((await chosen(this.page, "tools")) !== tool) {
      await this.page.keyboard.press(tool === "line" ? "KeyQ" : "KeyE");
      await frames(this.page, 2);
    }
  }

  async turnTo(look) {
    const degreesACount = 0.12;
    const counts = turnBetween(this.look, look).map((degrees) =>
      Math.round(degrees / degreesACount),
    );
    this.look = this.look.map((degrees, i) => (degrees + counts[i] * degreesACount) % 360);
    // A locked pointer's motion cannot be sent from outside.
    await this.page.evaluate(
      ([x, y]) => dispatchEvent(new MouseEvent("mousemove", { movementX: x, movementY: -y })),
      counts,
    );
  }

  async click(button) {
    await this.page.mouse.down({ button });
    await this.page.mouse.up({ button });
    await frames(this.page, 2);
  }
  place = () => this.click("right");
  dig = () => this.click("left");
}

export class Thumb extends Hands {
  static open(t) {
    return Hands.open.call(Thumb, t, {
      viewport: { width: 360, height: 640 },
      isMobile: true,
      hasTouch: true,
    });
  }

  async start() {
    this.screen = await this.user.context.newCDPSession(this.page);
    await this.press("Fly");
  }

  press(name, within = this.page) {
    return within.getByRole("button", { name, exact: true }).tap();
  }

  /** So many pixels right of and above where the thumb rests. */
  touch(type, right = 0, up = 0) {
    return this.screen.send("Input.dispatchTouchEvent", {
      type,
      touchPoints: type === "touchEnd" ? [] : [{ x: 240 + right, y: 300 - up }],
    });
  }

  async takeMaterial(label) {
    await this.press("All materials and tools");
    await this.page.getByLabel("Search the materials").fill(label);
    await this.press(label, this.page.locator("#materials"));
  }

  async takeTool(tool) {
    await this.press("All materials and tools");
    await this.press(tool);
    await this.press("Done");
  }

  async turnTo(look) {
    const [degreesAPixel, longest] = [0.3, 110];
    const pixels = turnBetween(this.look, look).map((degrees) => degrees / degreesAPixel);
    const drags = Math.ceil(Math.hypot(...pixels) / longest);
    for (let i = 0; i < drags; i++) {
      await this.touch("touchStart");
      await this.touch("touchMove", ...pixels.map((all) => all / drags));
      await this.touch("touchEnd");
    }
    this.look = look;
  }

  async place() {
    await Promise.all([this.touch("touchStart"), this.touch("touchEnd")]);
    await frames(this.page, 2);
  }

  /** The thumb lifts as soon as the block has gone, since a longer hold digs the next. */
  async dig(place) {
    await this.touch("touchStart");
    await this.page.evaluate(
      async (question) => {
        const end = performance.now() + 5000;
        while ((await window.karst.run(question)).material !== "air" && performance.now() < end);
      },
      `get ${place.join(" ")}`,
    );
    await this.touch("touchEnd");
  }
}

/** A turn about x and then about y, in radians. */
function rotationOf(pitch, yaw) {
  const [p, y] = [pitch / 2, yaw / 2];
  return [
    Math.cos(y) * Math.sin(p),
    Math.sin(y) * Math.cos(p),
    -Math.sin(y) * Math.sin(p),
    Math.cos(y) * Math.cos(p),
  ];
}

// Upright panels: the height of the middle, and the controls in units right of and below that.
const WRIST = {
  height: 1.585,
  metresAUnit: 0.00052,
  all: [182, -141],
  blocks: [-173, -55],
  line: [-173, 30],
  paste: [172, 30],
};
const PALETTE = {
  height: 1.5,
  metresAUnit: 0.0016,
  done: [-417, -377],
  group: (index) => [[-452, -356, -246, -154, -15, 123, 211, 309, 405][index], -338],
  cell: (index) => [-442 + 78.4 * (index % 12), -277 + 84.2 * Math.floor(index / 12)],
};

export class Controllers extends Hands {
  static open(t) {
    return Hands.open.call(Controllers, t, { viewport: { width: 640, height: 320 } }, [
      emulator(false),
    ]);
  }

  /** The headset's palette has no text to read, but is in the same order as the page's. */
  async learnPalette() {
    await this.page.keyboard.press("KeyI");
    await this.page.locator("#groups button").first().waitFor();
    this.groups = [];
    for (const button of await this.page.locator("#groups button").all()) {
      await button.click();
      this.groups.push(await this.page.locator("#materials button").allTextContents());
    }
    await this.page.reload();
    await playable(this.page);
  }

  async start() {
    await this.learnPalette();
    await this.page.getByRole("button", { name: "Enter VR" }).click();
    await until(() => this.page.evaluate(() => !!window.quest.activeSession));
    await this.lowerWrist();
    await frames(this.page, 10);
    await this.click("thumbstick");
  }

  pose(side, position, rotation) {
    return this.page.evaluate(
      ([name, at, turn]) => {
        const { position, quaternion } = window.quest.controllers[name];
        position.set(...at);
        quaternion.set(...turn);
      },
      [side, position, rotation],
    );
  }

  async hold(button, value) {
    await this.page.evaluate(
      (change) => window.quest.controllers.right.updateButtonValue(...change),
      [button, value],
    );
    await frames(this.page, 2);
  }

  async click(button) {
    for (const value of [1, 0]) await this.hold(button, value);
  }
  place = () => this.click("squeeze");
  dig = () => this.click("trigger");

  turnTo([yaw, pitch]) {
    return this.pose(
      "right",
      [0, 1.62, 0],
      rotationOf((pitch * Math.PI) / 180, (-yaw * Math.PI) / 180),
    );
  }

  lowerWrist() {
    return this.pose("left", [-0.3, 0.9, 0.2], rotationOf(0, 0));
  }

  /** Tipped so that its panel stands upright. */
  raiseWrist() {
    return this.pose("left", [0, 1.45, -0.5], rotationOf(0.6, 0));
  }

  /** At a point of an upright panel, in its units from the middle. */
  async pressPanel({ height, metresAUnit }, [right, down]) {
    await this.pose(
      "right",
      [right * metresAUnit, height - down * metresAUnit, -0.2],
      rotationOf(0, 0),
    );
    await frames(this.page, 2);
    await this.click("trigger");
  }

  async pressWrist(control) {
    await this.raiseWrist();
    await this.pressPanel(WRIST, WRIST[control]);
    await this.lowerWrist();
  }

  takeTool(tool) {
    return this.pressWrist(tool);
  }

  async takeMaterial(label) {
    const group = this.groups.findLastIndex((labels) => labels.includes(label));
    await this.pressWrist("all");
    await this.pressPanel(PALETTE, PALETTE.group(group));
    await this.pressPanel(PALETTE, PALETTE.cell(this.groups[group].indexOf(label)));
    await this.pressPanel(PALETTE, PALETTE.done);
  }
}
