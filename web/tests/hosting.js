// A real `karst serve --web`, and native players for it.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { build, playable, scratch, visitor } from "./support.js";

/** It ends with the test, and has a configuration folder of its own. */
export function start(t, program, words, { env, settings = "" } = {}) {
  const home = mkdtempSync(join(scratch, "home-"));
  mkdirSync(join(home, "karst"));
  writeFileSync(join(home, "karst/settings.toml"), settings);
  const child = spawn(program === "karst" ? join(build, "bin/karst") : program, words, {
    env: { ...process.env, XDG_CONFIG_HOME: home, XDG_DATA_HOME: home, ...env },
  });
  let errors = "";
  child.stderr.on("data", (text) => {
    errors += text;
  });
  const ended = once(child, "exit");
  const stop = () => child.kill() && ended;
  t.after(stop);
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const line = async () => {
    const { value } = await lines.next();
    if (value === undefined) throw new Error(`${program} has ended: ${errors}`);
    return value;
  };
  const ask = async (command) => {
    child.stdin.write(`${command}\n`);
    return JSON.parse(await line());
  };
  return { line, ask, stop, errors: () => errors };
}

export async function host(t, world, ...flags) {
  const listen = flags.includes("--listen") ? [] : ["--listen", "127.0.0.1:0"];
  const server = start(t, "karst", ["serve", world, "--web", ...listen, ...flags]);
  return { ...server, invite: await server.line(), link: await server.line() };
}

/** Opens the link in a new user's browser, and joins with one press. */
export async function guest(t, link, name, { talks = false, ...options } = {}) {
  const browser = await visitor(t, {
    host: link,
    ignoreHTTPSErrors: true,
    permissions: ["microphone"],
    ...options,
  });
  const page = await browser.open(link);
  await page.getByLabel("Your name").fill(name);
  await page.getByLabel("Talk with my microphone").setChecked(talks);
  await page.getByRole("button", { name: "Join" }).click();
  return { ...browser, page: await playable(page) };
}
