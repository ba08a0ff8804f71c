// The built site on a host that sets no headers, under a path, and Chromium to visit it.
import { deepEqual } from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";

export const build = process.env.KARST_BUILD;
export const scratch = mkdtempSync(join(tmpdir(), "karst-"));
const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};
const PATH = "/under/a/path/";

export const programNamed = (name) =>
  String(execFileSync("sh", ["-c", 'command -v "$0"', name])).trim();
export const karst = (words, input) =>
  String(execFileSync(join(build, "bin/karst"), words, { input, stdio: "pipe" }));
export const natively = (words, command) => JSON.parse(karst(["run", ...words], command));

/** `more` has other files, by name, and `sent` gets the name and size of each that is asked for. */
export async function serve(t, more = {}) {
  const sent = [];
  const server = createServer((request, response) => {
    const name = new URL(request.url, "http://host").pathname.slice(PATH.length) || "index.html";
    try {
      const bytes = more[name]?.(request) ?? readFileSync(join(build, "web", name));
      sent.push({ name, bytes });
      response
        .writeHead(200, { "Content-Type": TYPES[extname(name)] ?? "application/octet-stream" })
        .end(bytes);
    } catch {
      response.writeHead(404).end();
    }
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const stop = () => {
    server.close();
    server.closeAllConnections();
  };
  t.after(stop);
  return { url: `http://127.0.0.1:${server.address().port}${PATH}`, sent, stop };
}

/** The WAV file that the browser's microphone plays, over and over. */
export const MICROPHONE = join(scratch, "microphone.wav");

let launching;
after(async () => {
  await (await launching)?.close();
  rmSync(scratch, { recursive: true });
});

/** As a phone starts, but at a fixed resolution. */
export const STANDALONE = "vr_standalone = true\nvr_adaptive = false\nmemory = 192\n";

/** Small and near, since the GPU is emulated. */
export const MODEST =
  "vr_standalone = true\nvr_adaptive = false\nview = 48\nmsaa = 1\nmemory = 192\n";

/**
 * An emulated GPU would take both cores, so every call is made but those that fill pixels. They are
 * made again while `window.draws` is set.
 */
export function drawNothing() {
  const silence = (owner, name) => {
    const draw = owner[name];
    owner[name] = function (...given) {
      if (window.draws) draw.apply(this, given);
    };
  };
  const gl = WebGL2RenderingContext.prototype;
  for (const name of [
    "drawArrays",
    "drawArraysInstanced",
    "drawElements",
    "clear",
    "blitFramebuffer",
  ])
    silence(gl, name);
  const { getExtension } = gl;
  gl.getExtension = function (name) {
    const extension = getExtension.call(this, name);
    if (extension && name === "WEBGL_multi_draw") silence(extension, "multiDrawElementsWEBGL");
    return extension;
  };
}

/**
 * A new user's browser. Any error, complaint of WebGL or request to another site fails the test.
 * `before` are scripts that run ahead of the page's own. With a `host`, the site is at that address.
 */
export async function visitor(t, { settings = MODEST, before = [], files, host, ...options } = {}) {
  launching ??= chromium.launch({
    executablePath: programNamed("chromium"),
    args: [
      "--use-angle=swiftshader",
      "--enable-unsafe-swiftshader",
      "--disable-background-networking",
      "--use-fake-device-for-media-stream",
      `--use-file-for-fake-audio-capture=${MICROPHONE}`,
    ],
  });
  const site = host ? { url: host } : await serve(t, files);
  const context = await (await launching).newContext({
    viewport: { width: 480, height: 270 },
    ...options,
  });
  context.setDefaultTimeout(60_000);
  const faults = [];
  context.on("weberror", (error) => faults.push(error.error().stack));
  context.on("console", (message) => {
    if (message.type() === "error" || /INVALID_|GL_ERROR/.test(message.text()))
      faults.push(message.text());
  });
  context.on(
    "request",
    (request) =>
      request.url().replace("blob:", "").startsWith(new URL(site.url).origin) ||
      faults.push(request.url()),
  );
  t.after(async () => {
    await context.close();
    deepEqual(faults, []);
  });
  if (settings) {
    await context.addInitScript((text) => {
      if (location.protocol.startsWith("http")) localStorage["karst settings"] ??= text;
    }, settings);
  }
  for (const script of before) await context.addInitScript(script);
  const open = async (query = "") => {
    const page = await context.newPage();
    await page.goto(new URL(query, site.url).href, { waitUntil: "commit" });
    return page;
  };
  return { ...site, context, faults, open, play: async (query) => playable(await open(query)) };
}

/** Gives the first result that is true. */
export async function until(ask, seconds = 60) {
  for (const end = Date.now() + seconds * 1000; ; await sleep(50)) {
    const result = await ask();
    if (result) return result;
    if (Date.now() > end) throw new Error(`this never held: ${ask}`);
  }
}

export async function playable(page) {
  const state = () => {
    if (document.querySelector("#notice[open]"))
      return document.querySelector("#notice").textContent;
    return performance.getEntriesByName("playable").length > 0;
  };
  // A first visit loads twice.
  const reached = await until(() => page.evaluate(state).catch(() => false));
  if (reached !== true) throw new Error(reached);
  return page;
}

export const run = (page, command) => page.evaluate((line) => window.karst.run(line), command);
export const position = async (page) => (await run(page, "where")).position;
export const notice = (page) => page.locator("#notice[open]").innerText();

export const frames = (page, count) =>
  page.evaluate(async (left) => {
    while (left-- > 0) await new Promise(requestAnimationFrame);
  }, count);

/** Leaves it in the build folder, for people to look at. */
export async function screenshot(page, name) {
  mkdirSync(join(build, "web-pictures"), { recursive: true });
  return page.screenshot({ path: join(build, "web-pictures", `${name}.png`) });
}

/** Of a PNG, as 32 by 18 blocks of red, green and blue. */
export function blocksOf(page, png) {
  return page.evaluate(
    async (bytes) => {
      const size = { resizeWidth: 32, resizeHeight: 18, resizeQuality: "high" };
      const pen = new OffscreenCanvas(32, 18).getContext("2d", { willReadFrequently: true });
      pen.drawImage(await createImageBitmap(new Blob([new Uint8Array(bytes)]), size), 0, 0);
      return [...pen.getImageData(0, 0, 32, 18).data].filter((_, i) => i % 4 < 3);
    },
    [...png],
  );
}

/** The canvas alone. */
export async function picture(page, name) {
  const show = (visibility) =>
    page
      .locator("#hud")
      .evaluate((hud, value) => Object.assign(hud.style, { visibility: value }) && 0, visibility);
  await show("hidden");
  const png = await screenshot(page, name);
  await show("");
  return blocksOf(page, png);
}

/** The channel that stands out at those parts of the way across and down. */
export function hueAt(blocks, across, down) {
  const at = 3 * (Math.floor(down * 18) * 32 + Math.floor(across * 32));
  const color = blocks.slice(at, at + 3);
  const [least, , most] = color.toSorted((a, b) => a - b);
  return most > 1.25 * least + 8 ? "rgb"[color.indexOf(most)] : "-";
}

/** The mean, in steps of 255. */
export const difference = (a, b) =>
  a.reduce((sum, value, i) => sum + Math.abs(value - b[i]), 0) / a.length;
