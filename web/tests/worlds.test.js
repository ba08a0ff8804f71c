// Worlds last: across visits, tabs, downloads and failures of the browser's storage.
import { deepEqual, equal, match, rejects } from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import {
  build,
  karst,
  natively,
  notice,
  playable,
  run,
  scratch,
  screenshot,
  until,
  visitor,
} from "./support.js";

const materialAt = async (page, place) => (await run(page, `get ${place}`)).material;

async function download(page, name) {
  const downloading = page.waitForEvent("download");
  await page.evaluate(() => document.querySelector("#open-menu").click());
  await page.getByRole("button", { name: "Download this world" }).click();
  await (await downloading).saveAs(join(scratch, name));
  return join(scratch, name);
}

for (const serviceWorkers of ["allow", "block"]) {
  test(`a tab that dies loses a second at most, with ${serviceWorkers === "allow" ? "threads" : "slices"}`, async (t) => {
    const user = await visitor(t, { serviceWorkers, viewport: { width: 160, height: 90 } });
    const first = await user.play("?world=flat");
    await run(first, "set 1 2 3 brick");
    deepEqual(await run(first, "save"), { saved: true });
    match(await notice(await user.open("?world=flat")), /open in another tab/);

    await first.bringToFront();
    await first.evaluate(async () => {
      await window.karst.run("save");
      await window.karst.run("fill -60 3 -60 60 9 60 planks");
      // A page that is covered gets few frames or none, and one that dies gets no warning.
      window.requestAnimationFrame = () => 0;
      for (const type of ["visibilitychange", "beforeunload"])
        addEventListener(type, (event) => event.stopImmediatePropagation(), true);
    });
    await sleep(1000);
    await first.close();
    const second = await user.play("?world=flat");
    deepEqual(
      [await materialAt(second, "1 2 3"), await materialAt(second, "60 9 60")],
      ["brick", "planks"],
    );
  });
}

test("the site works offline after one visit, and can be installed", async (t) => {
  const user = await visitor(t);
  const home = await user.open();
  await until(() =>
    home
      .evaluate(
        async () =>
          !!(await caches.match("presets/sea-cave.jpg")) && !!(await caches.match("font.ttf")),
      )
      .catch(() => false),
  );
  const { errors } = await (await user.context.newCDPSession(home)).send("Page.getAppManifest");
  deepEqual(errors, []);
  user.stop();
  equal(await materialAt(await user.play("index.html?world=flat"), "0 -1 0"), "grass");
});

test("a released world goes up, and comes down for the program to open", async (t) => {
  const released = new URL("../../tests/release/0.1/", import.meta.url).pathname;
  const file = join(scratch, "old.karst");
  karst(["backup", join(released, "overworld.karst"), "-o", file]);
  const page = await (await visitor(t)).open();
  await page
    .getByLabel("Or choose one")
    .setInputFiles({ name: "junk.karst", mimeType: "text/plain", buffer: Buffer.from("junk") });
  match(await notice(page), /junk.karst: this is not a Karst world/);
  await page.getByRole("button", { name: "OK" }).click();
  await page.getByLabel("Or choose one").setInputFiles(file);
  await playable(page);
  const hash = "hash -64 -32 -64 63 63 63";
  deepEqual(await run(page, hash), natively([file], hash));
  await run(page, "set 5 300 5 glass");
  const copy = await download(page, "new.karst");
  equal(natively([copy], "get 5 300 5").material, "glass");
  deepEqual(natively([copy], "undo"), { changed: 1 });
});

test("the clipboard comes down as the program would save it, or says why it cannot", async (t) => {
  const page = await (await visitor(t, { serviceWorkers: "block" })).play("?world=flat");
  const script = [
    "set 1 0 1 oak_stairs[facing=east]",
    "stain 0 0 0 2 #ff0000",
    "copy 0 -2 0 40 1 3",
  ];
  for (const line of script) await run(page, line);
  for (const name of ["bench.vox", "bench.schem"]) {
    const [file, answer] = await Promise.all([
      page.waitForEvent("download"),
      run(page, `save ${name}`),
    ]);
    deepEqual([file.suggestedFilename(), answer], [name, { saved: true, file: name }]);
    karst(["run", "flat"], [...script, `save ${join(scratch, name)}`].join("\n"));
    deepEqual(readFileSync(await file.path()), readFileSync(join(scratch, name)));
  }
  await run(page, "copy 0 50 0 1 51 1");
  await rejects(run(page, "save air.vox"), /holds only air/);
});

test("a dropped model becomes a world, which can be renamed, copied and deleted", async (t) => {
  const model = join(scratch, "<i>hut.vox");
  karst(["export", "flat", "--box", "0,-3,0,9,-1,9", "-o", model]);
  const page = await (await visitor(t)).open();
  await page.getByRole("link", { name: /Flat/ }).waitFor();
  await page.evaluate(
    (bytes) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([new Uint8Array(bytes)], "<i>hut.vox"));
      dispatchEvent(new DragEvent("drop", { dataTransfer }));
    },
    [...readFileSync(model)],
  );
  await page.getByRole("button", { name: "Play" }).click();
  await playable(page);
  equal((await run(page, "count 0 0 0 9 2 9")).grass, 100);
  await page.goto(page.url().replace(/\?.*/, ""));
  const press = (name) => page.getByRole("button", { name, exact: true }).click();
  await press("Rename <i>hut");
  await page.getByRole("textbox", { name: "Name" }).fill("shed");
  await press("Rename");
  for (const name of ["Delete shed", "Restore shed", "Copy shed", "Delete shed"]) await press(name);
  await page.locator("#deleted a").waitFor();
  await screenshot(page, "worlds");
  await press("Erase shed");
  await press("Erase");
  await page.locator("#bin").waitFor({ state: "hidden" });
  await page.locator("#worlds a").click();
  await playable(page);
  equal((await run(page, "count 0 0 0 9 2 9")).grass, 100);
});

/** Of 16 by 16 floats. It gives a function that answers how many samples there are. */
async function chooseRamp(page) {
  const heights = new Float32Array(256).map((_, i) => 10 + (i % 16));
  await page.getByLabel("Or choose one").setInputFiles({
    name: "ramp.raw",
    mimeType: "text/plain",
    buffer: Buffer.from(heights.buffer),
  });
  return async (size) => {
    await page.getByLabel("Samples across").fill(size);
    await page.getByLabel("Metres between").fill("4");
    await page.getByRole("button", { name: "Import" }).click();
  };
}

test("a full quota is no fault of the heightmap that is being imported", async (t) => {
  const name = `assets/${readdirSync(join(build, "web/assets")).find((file) => /^worker/.test(file))}`;
  const refusing = () =>
    `IDBObjectStore.prototype.put = () => { throw new DOMException("", "QuotaExceededError"); };
    ${readFileSync(join(build, "web", name))}`;
  const page = await (await visitor(t, { files: { [name]: refusing } })).open();
  await (await chooseRamp(page))("16x16");
  await page.getByText("storage is full").waitFor();
  equal(await page.getByLabel("Samples across").count(), 0);
});

test("a quota that fills part of the way through a large write is told as such", async (t) => {
  const user = await visitor(t, { serviceWorkers: "block" });
  const page = await user.context.newPage();
  const tools = await user.context.newCDPSession(page);
  const origin = new URL(user.url).origin;
  await tools.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 1 << 20 });
  await page.goto(user.url);
  // The storage cannot compress this.
  const buffer = randomBytes(3000 * 3000).map((byte) => byte & 127);
  await page
    .getByLabel("Or choose one")
    .setInputFiles({ name: "rough.raw", mimeType: "text/plain", buffer });
  match(await notice(page), /storage is full/);
});

test("the page asks how to read a heightmap that does not say", async (t) => {
  const page = await (await visitor(t)).open();
  const answer = await chooseRamp(page);
  await answer("many");
  await page.getByText('"many"').waitFor();
  await screenshot(page, "import");
  await answer("16x16");
  await page.getByRole("button", { name: "Play" }).click();
  await playable(page);
  const heightAt = async (x) => (await run(page, `surface ${x} 0`)).height;
  equal(Math.round((await heightAt(48)) - (await heightAt(8))), 10);
});

test("a seed is any number of 64 bits, and has one world however it is written", async (t) => {
  const user = await visitor(t);
  const first = await user.play("?world=flat&seed=18446744073709551615");
  await run(first, "set 1 2 3 brick");
  await run(first, "save");
  await first.close();
  equal(
    await materialAt(await user.play("?world=flat&seed=018446744073709551615"), "1 2 3"),
    "brick",
  );
});

test("a full quota is told, and the edits are kept until there is room", async (t) => {
  const user = await visitor(t);
  const page = await user.play("?world=flat");
  await run(page, "save");
  // Chromium goes by a quota that it has asked for earlier, so the refusal is made here.
  await page.evaluate(() => {
    window.put = IDBObjectStore.prototype.put;
    IDBObjectStore.prototype.put = function (...given) {
      if (this.name === "worlds") throw new DOMException("", "QuotaExceededError");
      return window.put.apply(this, given);
    };
  });
  await run(page, "set 1 2 3 brick");
  await rejects(run(page, "save"), /storage is full/);
  match(await page.locator("#failure").innerText(), /not being saved[\s\S]*storage is full/);
  equal(natively([await download(page, "full.karst")], "get 1 2 3").material, "brick");
  await page.evaluate(() => Object.assign(IDBObjectStore.prototype, { put: window.put }) && 0);
  await until(async () => !(await page.locator("#failure").textContent()));
  await page.close();
  equal(await materialAt(await user.play("?world=flat"), "1 2 3"), "brick");
});

test("with no storage a world is played, says so, and can be downloaded", async (t) => {
  const refuse = () => {
    indexedDB.open = () => {
      throw new DOMException("", "SecurityError");
    };
  };
  const page = await (await visitor(t, { before: [refuse] })).play("?world=flat");
  await run(page, "set 1 2 3 brick");
  await page.getByText("keeps nothing for this page").waitFor();
  equal(natively([await download(page, "private.karst")], "get 1 2 3").material, "brick");
  await page.getByRole("button", { name: "Save and leave" }).click();
  match(await notice(page), /not saved/);
});
