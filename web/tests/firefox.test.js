// Playwright cannot drive a stock Firefox, so a script added to the page reports by a request.
import { deepEqual } from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { build, MODEST, natively, scratch, serve, until } from "./support.js";

const HASH = "hash -40 -40 -40 39 39 39";

async function probe(settings, hash) {
  localStorage["karst settings"] = settings;
  const report = (result) => fetch(`report?${encodeURIComponent(JSON.stringify(result))}`);
  while (performance.getEntriesByName("playable").length === 0) {
    if (document.querySelector("#notice[open]"))
      return report(document.querySelector("#notice").textContent);
    await new Promise(requestAnimationFrame);
  }
  const answers = [await window.karst.run(hash), await window.karst.run("save")];
  // The game draws earlier in each frame, and its picture lasts until that ends.
  await new Promise(requestAnimationFrame);
  const pen = new OffscreenCanvas(1, 8).getContext("2d");
  pen.drawImage(document.querySelector("#view"), 0, 0, 1, 8);
  const [r, g, b] = pen.getImageData(0, 7, 1, 1).data;
  await report({ answers, threads: crossOriginIsolated, isGrass: g > r && g > b });
}

test("Firefox plays with threads, and has the program's voxels", async (t) => {
  let result;
  const { url } = await serve(t, {
    "index.html": () =>
      String(readFileSync(join(build, "web/index.html"))).replace(
        "<title>",
        '<script src="probe.js"></script><title>',
      ),
    "probe.js": () => `(${probe})(${JSON.stringify(MODEST)}, "${HASH}")`,
    report(request) {
      result = JSON.parse(decodeURIComponent(request.url.split("?")[1]));
      return "";
    },
  });
  const profile = mkdtempSync(join(scratch, "firefox-"));
  // Its WebGL is Mesa's in software, and with no names to look up it calls nobody.
  const preferences = {
    "webgl.force-enabled": true,
    "network.dns.disabled": true,
    "browser.shell.checkDefaultBrowser": false,
    "termsofuse.bypassNotification": true,
    "datareporting.policy.dataSubmissionEnabled": false,
  };
  writeFileSync(
    join(profile, "user.js"),
    Object.entries(preferences)
      .map(([name, value]) => `user_pref("${name}", ${value});\n`)
      .join(""),
  );
  const words = [
    "-a",
    "-s",
    "-screen 0 640x480x24",
    "firefox-esr",
    "--no-remote",
    "--profile",
    profile,
    `${url}?world=hills`,
  ];
  const firefox = spawn("xvfb-run", words, {
    detached: true,
    stdio: "ignore",
    env: { ...process.env, HOME: profile },
  });
  t.after(async () => {
    process.kill(-firefox.pid, "SIGTERM");
    await once(firefox, "exit");
  });
  deepEqual(await until(() => result), {
    answers: [natively(["hills"], HASH), { saved: true }],
    threads: true,
    isGrass: true,
  });
});
