// Joining a friend's world by its link.
import { deepEqual, equal, match, ok } from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { devices } from "playwright-core";
import { guest, host, start } from "./hosting.js";
import { emulator } from "./quest.js";
import { frames, notice, playable, run, scratch, screenshot, until, visitor } from "./support.js";

const names = async (server) => (await server.ask("players")).players.map(({ name }) => name);
const portOf = (address) => Number(new URL(address).port);
const listening = (server) =>
  new Promise((resolve) => server.listen(0, "127.0.0.1", () => resolve(server.address().port)));

test("a phone joins over HTTPS, shares the world with a native player, and markup stays text", async (t) => {
  const server = await host(t, "ice-cave", "--listen", "0.0.0.0:0", "--address", "127.0.0.1");
  match(server.link, /^https:/);
  const markup = "<img src=x onerror=alert(1)>";
  const ann = start(t, "karst", ["run", server.invite, "--name", markup]);
  const [x, y, z] = (await ann.ask("where")).position.map(Math.floor);
  await ann.ask(`sphere ${x} ${y + 2} ${z - 3} 4 air`);
  const { page } = await guest(t, server.link, "Bo", {
    ...devices["Pixel 7"],
    deviceScaleFactor: 1,
  });
  ok(await page.evaluate(() => crossOriginIsolated));
  deepEqual(await names(server), [markup, "Bo"]);
  equal(
    (await run(page, `fill ${x + 2} ${y} ${z - 4} ${x + 2} ${y + 2} ${z - 4} brick`)).changed,
    3,
  );
  const hash = `hash ${x - 40} ${y - 40} ${z - 40} ${x + 40} ${y + 40} ${z + 40}`;
  deepEqual(await run(page, hash), await ann.ask(hash));

  await ann.ask("say <b>over here</b>");
  await page.getByRole("log").getByText(`${markup}: <b>over here</b>`).waitFor();
  await page.getByRole("button", { name: "Chat" }).tap();
  await page.getByLabel("Message").fill("coming");
  await page.getByRole("button", { name: "Send" }).tap();
  await until(() => server.errors().includes("<Bo> coming"));
  await screenshot(page, "friends-phone");
  const [corner, treasure, messages] = await Promise.all(
    ["#corner", "#treasure", "#messages"].map((id) => page.locator(id).boundingBox()),
  );
  ok(corner.y + corner.height <= treasure.y, "the score covers a button");
  ok(treasure.y + treasure.height <= messages.y, "messages cover the score");
  await page.getByRole("button", { name: "Menu" }).tap();
  await page.getByLabel(`Mute ${markup}`).waitFor();
  equal(await page.locator("#play img").count(), 0);
  await screenshot(page, "friends-menu");
  await server.ask("ban bo");
  await page.getByText("the host has removed you").waitFor({ state: "attached" });
});

test("it joins through nginx under a path, with no threads, and so does a native player", async (t) => {
  const spare = createServer();
  const port = await listening(spare);
  spare.close();
  const server = await host(t, "flat", "--link", `https://127.0.0.1:${port}/karst`);
  const shipped = String(
    readFileSync(new URL("../../examples/server/nginx.conf", import.meta.url)),
  );
  const [pem, configuration] = [join(scratch, "proxy.pem"), join(scratch, "nginx.conf")];
  execFileSync(
    "openssl",
    [
      "req",
      "-x509",
      "-newkey",
      "rsa:2048",
      "-nodes",
      "-subj",
      "/CN=a",
      "-keyout",
      pem,
      "-out",
      pem,
    ],
    { stdio: "pipe" },
  );
  const folders = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(
    (kind) => `${kind}_temp_path ${kind};`,
  );
  writeFileSync(
    configuration,
    `daemon off; master_process off; pid nginx.pid; events {}
    http { access_log off; ${folders.join(" ")}
      server { listen 127.0.0.1:${port} ssl; ssl_certificate ${pem}; ssl_certificate_key ${pem};
        ${shipped.replaceAll("24860", portOf(server.invite))} } }`,
  );
  start(t, "/usr/sbin/nginx", ["-p", scratch, "-e", "stderr", "-c", configuration]);
  await until(
    () =>
      new Promise((resolve) =>
        connect(port, "127.0.0.1")
          .on("error", () => resolve(false))
          .on("connect", () => resolve(true))
          .end(),
      ),
  );
  const { page } = await guest(t, server.link, "Bo", {
    before: ["delete window.SharedArrayBuffer"],
  });
  equal((await run(page, "set 3 0 3 brick")).changed, 1);
  equal((await start(t, "karst", ["run", server.link]).ask("get 3 0 3")).material, "brick");
});

test("after sleep, a change of network or a reload it is the same player, and each edit counts once", async (t) => {
  const server = await host(t, "flat");
  const backs = [];
  const relay = createServer((front) => {
    const back = connect(portOf(server.link), "127.0.0.1");
    backs.push(back);
    for (const socket of [front, back]) socket.on("error", () => {}).unref();
    front.pipe(back).pipe(front);
  });
  const link = server.link.replace(`:${portOf(server.link)}/`, `:${await listening(relay)}/`);
  t.after(() => relay.close());
  const { page, context } = await guest(t, link, "Bo");
  const ann = start(t, "karst", ["run", server.invite, "--name", "Ann"]);
  await run(page, "tp 9.5 0 9.5");
  await until(async () => (await ann.ask("players")).players[0].position[0] === 9.5);
  await page.reload();
  await playable(page);
  deepEqual((await run(page, "where")).position, [9.5, 0, 9.5]);
  deepEqual((await names(server)).sort(), ["Ann", "Bo"]);

  // The edit reaches the server, but its answer never comes back.
  for (const back of backs) back.unpipe();
  const asked = run(page, "set 3 0 3 brick").catch((error) => error);
  await until(async () => (await ann.ask("get 3 0 3")).material === "brick");
  await ann.ask("set 3 0 3 air");
  const devtools = await context.newCDPSession(page);
  await devtools.send("Page.setWebLifecycleState", { state: "frozen" });
  await until(async () => !(await names(server)).includes("Bo"));
  await devtools.send("Page.setWebLifecycleState", { state: "active" });
  await until(() => server.errors().includes("Bo is back"));
  deepEqual(await asked, { changed: 1 });
  equal((await run(page, "get 3 0 3")).material, "air");
});

test("a link that is cut short or replaced says so", async (t) => {
  const server = await host(t, "flat");
  await server.ask("invite new");
  for (const [link, cause] of [
    [server.link, /has been replaced/],
    [server.link.slice(0, -9), /cut short/],
  ]) {
    const page = await (await visitor(t, { host: link })).open(link);
    await page.getByLabel("Your name").press("Enter");
    await page.getByRole("button", { name: "Try again" }).waitFor();
    match(await notice(page), cause);
  }
});

test("a headset joins, and its friend sees it", async (t) => {
  const server = await host(t, "flat");
  const ann = start(t, "karst", ["run", server.invite, "--name", "Ann"]);
  await ann.ask("tp 0.5 0 -2");
  const { page } = await guest(t, server.link, "Bo", {
    before: [emulator(false)],
    viewport: { width: 800, height: 400 },
  });
  await page.getByRole("button", { name: "Enter VR" }).click();
  await until(() => page.evaluate(() => !!window.quest.activeSession));
  await page.evaluate(() => window.quest.controllers.left.updateAxes("thumbstick", 0, 1));
  await until(async () =>
    (await ann.ask("players")).players.some(
      ({ name, position }) => name === "Bo" && position[2] > 1.5,
    ),
  );
  await page.evaluate(() => {
    window.quest.controllers.left.updateAxes("thumbstick", 0, 0);
    document.querySelector("#microphone").click();
  });
  await frames(page, 10);
  await screenshot(page, "friends-vr");
});
