// From a friend's link to their world. The link's key is in its fragment, which no server is sent.
import { ask, byId, make, preferences, showProgress, tabValues } from "./dom";
import type { Engine } from "./engine";
import { wakeAudio } from "./sound";

export interface Guest {
  name: string;
  talks: boolean;
  /** Edits that were on their way when the browser last put this tab away. */
  doubtful: number;
}

export const isInvitation = (url: URL): boolean => /^#join=/i.test(url.hash);

export function rememberStay(doubtful: number): void {
  tabValues.set("stay", `${doubtful}${location.hash}`);
}

/** One who was playing in this tab goes straight back in, with the microphone off. */
export async function askGuest(): Promise<Guest> {
  const known = preferences.get("name") ?? "";
  const stay = tabValues.get("stay") ?? "";
  if (known && stay.endsWith(location.hash))
    return { name: known, talks: false, doubtful: Number.parseInt(stay, 10) };
  const name = make("input", {
    value: known,
    maxLength: 32,
    placeholder: "player",
    autocomplete: "off",
    enterKeyHint: "go",
  });
  name.onkeydown = (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    byId<HTMLDialogElement>("notice").close("Join");
  };
  const talks = make("input", { type: "checkbox" });
  const fields = [
    make("label", {}, "Your name", name),
    make("label", {}, "Talk with my microphone", talks),
  ];
  while (
    !(await ask(
      "Join your friends",
      `You are invited to a world at ${location.host}.`,
      ["Join"],
      fields,
    ))
  );
  wakeAudio();
  const chosen = name.value.trim() || "player";
  preferences.set("name", chosen);
  return { name: chosen, talks: talks.checked, doubtful: 0 };
}

/** The secret by which this host knows the player from one visit to the next. */
function identity(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  const key =
    preferences.get("identity") ??
    Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  preferences.set("identity", key);
  return key;
}

/** Is fulfilled once the engine has started the game. */
export async function join(engine: Engine, url: URL, { name }: Guest): Promise<void> {
  showProgress("Joining");
  try {
    engine.call("join", { link: url.href, name, identity: identity(), threads: engine.threads });
    while (!engine.call("enter", {})) await new Promise((resolve) => setTimeout(resolve, 4));
  } catch (error) {
    // A copy that was kept for use offline may be older than the host. The next load fetches theirs.
    await (await navigator.serviceWorker?.getRegistration().catch(() => undefined))?.unregister();
    throw error;
  }
}
