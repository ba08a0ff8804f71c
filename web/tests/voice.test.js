// Generated speech goes into one player's microphone, and what comes out at another is compared with it.
import { equal, ok } from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { guest, host, start } from "./hosting.js";
import { MICROPHONE, run, scratch, until } from "./support.js";

const RATE = 48_000;

/** Writes it as a WAV file, and gives its samples at RATE. */
function synthesize(text, path) {
  execFileSync("espeak-ng", ["-w", path, text]);
  const bytes = readFileSync(path);
  const [rate, count] = [bytes.readUInt32LE(24), (bytes.length - 44) / 2];
  const at = (i) => bytes.readInt16LE(44 + 2 * Math.min(i, count - 1)) / 32768;
  return Float32Array.from({ length: (count * RATE) / rate }, (_, i) => {
    const [whole, part] = [Math.floor((i * rate) / RATE), ((i * rate) / RATE) % 1];
    return at(whole) * (1 - part) + at(whole + 1) * part;
  });
}

const rms = (samples) =>
  Math.sqrt(samples.reduce((sum, value) => sum + value * value, 0) / samples.length);
const envelopeOf = (samples) =>
  Array.from({ length: Math.floor(samples.length / 480) }, (_, i) =>
    rms(samples.slice(480 * i, 480 * (i + 1))),
  );

function correlation(a, b) {
  const [x, y] = [a, b].map((values) => {
    const mean = values.reduce((sum, value) => sum + value) / values.length;
    return values.map((value) => value - mean);
  });
  return x.reduce((sum, value, i) => sum + value * y[i], 0) / (x.length * rms(x) * rms(y)) || 0;
}

/** The best match, up to 1, of the whole phrase's loudness over time with any stretch of what was heard. */
function likeness(spoken, heard) {
  const [phrase, all] = [envelopeOf(spoken), envelopeOf(heard)];
  return Math.max(
    ...all
      .slice(phrase.length)
      .map((_, from) => correlation(phrase, all.slice(from, from + phrase.length))),
  );
}

/** Keeps all that the page plays, and the tracks that it opens. */
function eavesdrop() {
  if (!isSecureContext) return;
  window.played = [[], []];
  window.tracks = [];
  const { start } = AudioBufferSourceNode.prototype;
  AudioBufferSourceNode.prototype.start = function (when) {
    for (const side of [0, 1]) window.played[side].push(...this.buffer.getChannelData(side));
    return start.call(this, when);
  };
  const { getUserMedia } = MediaDevices.prototype;
  MediaDevices.prototype.getUserMedia = async function (wanted) {
    const stream = await getUserMedia.call(this, wanted);
    window.tracks.push(...stream.getTracks());
    return stream;
  };
}

async function listen(page, seconds) {
  await page.evaluate(() => window.played.map((side) => side.splice(0)));
  await sleep(seconds * 1000);
  const sides = await page.evaluate(() =>
    window.played.map((side) => side.map((value) => Math.round(value * 1e4)).join()),
  );
  return sides.map((side) => Float32Array.from(side.split(","), (value) => value / 1e4));
}

const SMALL = { viewport: { width: 400, height: 200 }, before: [eavesdrop] };
const [FIRST, SECOND] = [
  "The chest is behind the frozen waterfall.",
  "Wait, I will dig down and bring a torch.",
];

test("one browser hears another from where they stand, dully through a wall, and not once muted", async (t) => {
  const spoken = synthesize(FIRST, MICROPHONE);
  const other = synthesize(SECOND, join(scratch, "other.wav"));
  const server = await host(t, "flat");
  const { page: ann } = await guest(t, server.link, "Ann", SMALL);
  const { page: bo } = await guest(t, server.link, "Bo", SMALL);
  await run(ann, "tp 4.5 0 0.5");
  await run(bo, "tp 0.5 0 0.5");
  equal(await ann.evaluate(() => window.tracks.length), 0);
  await ann.getByRole("button", { name: "Mic off" }).click();
  await bo.getByText("Ann is speaking").waitFor();
  const [left, right] = await listen(bo, 8);
  t.diagnostic(
    `likeness ${likeness(spoken, right)}, to other words ${likeness(other, right)}; right over left ${rms(right) / rms(left)}`,
  );
  ok(likeness(spoken, right) > 0.8 && likeness(other, right) < 0.7);
  ok(rms(right) > 2 * rms(left));

  await run(bo, "fill 1 0 -3 3 3 3 stone");
  await sleep(1000);
  const [, walled] = await listen(bo, 5);
  t.diagnostic(`through 3 m of rock ${20 * Math.log10(rms(walled) / rms(right))} dB`);
  ok(rms(walled) < rms(right) / 2 && rms(walled) > rms(right) / 30);

  await bo.getByRole("button", { name: "Menu" }).click();
  await bo.getByLabel("Mute Ann").check();
  await sleep(1500);
  equal(rms((await listen(bo, 3))[1]), 0);
  await ann.getByRole("button", { name: "Mic on" }).click();
  await until(() =>
    ann.evaluate(() => window.tracks.every((track) => track.readyState === "ended")),
  );
});

test("a browser and the native game hear each other", async (t) => {
  const inBrowser = synthesize(FIRST, MICROPHONE);
  const atDesk = synthesize(SECOND, join(scratch, "desk.wav"));
  const [input, output] = [join(scratch, "in.raw"), join(scratch, "out.raw")];
  writeFileSync(input, Buffer.concat(Array(60).fill(Buffer.from(atDesk.buffer))));
  const server = await host(t, "flat");
  const DISPLAY = `:${await start(t, "Xvfb", ["-displayfd", "1", "-screen", "0", "1280x720x24"]).line()}`;
  const env = {
    DISPLAY,
    SDL_AUDIODRIVER: "disk",
    SDL_DISKAUDIOFILE: output,
    SDL_DISKAUDIOFILEIN: input,
  };
  const settings = "view = 32\nmsaa = 1\ndepth_of_field = false\n";
  start(t, "karst", ["play", server.invite, "--name", "Ann"], { env, settings });
  const xdotool = (words) =>
    String(execFileSync("xdotool", words.split(" "), { env: { ...process.env, DISPLAY } })).trim();
  const window = xdotool("search --sync --onlyvisible --name Karst");
  const { page } = await guest(t, server.link, "Bo", { ...SMALL, talks: true });
  await run(page, "tp 0.5 0 -3");
  xdotool(`windowfocus ${window} sleep 2 key Escape sleep 3`);
  // The menu's box for the microphone.
  xdotool("mousemove 448 318 sleep 1 mousedown 1 sleep 1 mouseup 1");
  await page.getByText("Ann is speaking").waitFor();
  // A software GPU then leaves the cores to the sound.
  xdotool(`windowsize ${window} 160 90 sleep 2`);
  const from = statSync(output).size;
  const [heardInBrowser] = await listen(page, 10);
  const bytes = readFileSync(output).subarray(from - (from % 8));
  const heardAtDesk = Float32Array.from({ length: bytes.length / 8 }, (_, i) =>
    bytes.readFloatLE(8 * i),
  );
  const figures = [likeness(atDesk, heardInBrowser), likeness(inBrowser, heardAtDesk)];
  t.diagnostic(`likeness in the browser and at the desk: ${figures}`);
  // SDL's files keep time only roughly. Neither player hears their own words.
  ok(Math.min(...figures) > 0.6);
  ok(
    likeness(inBrowser, heardInBrowser) < figures[0] && likeness(atDesk, heardAtDesk) < figures[1],
  );
});
