// The start page: presets, a seed, and the worlds that this browser keeps.
import { ask, byId, make, offerDownload, reporting } from "./dom";
import { onDrop, takeFile } from "./opening";
import { deleteWorld, listWorlds, readWorld, type StoredWorld } from "./store";

const PRESETS = {
  overworld: ["Overworld", "Continents, rivers and mountains, with caves below."],
  "ice-cave": ["Ice cave", "Meltwater tunnels under a glacier."],
  "sea-cave": ["Sea cave", "Drowned limestone, hung with dripstone."],
  dungeon: ["Dungeon", "Four endless levels of torch-lit rooms."],
  hills: ["Hills", "Rolling hills and rocky peaks."],
  flat: ["Flat", "An endless lawn to build on."],
};

function showPresets(): void {
  const seed = byId<HTMLInputElement>("seed");
  const cards = Object.entries(PRESETS).map(([world, [title = "", summary = ""]]) => ({
    world,
    link: make(
      "a",
      {},
      make("img", { src: `presets/${world}.jpg`, alt: "" }),
      make("strong", {}, title),
      make("span", {}, summary),
    ),
  }));
  const aim = () => {
    for (const { world, link } of cards)
      link.href = `?${new URLSearchParams(seed.value.trim() ? { world, seed: seed.value.trim() } : { world })}`;
  };
  seed.oninput = aim;
  byId("presets").onclick = (event) => {
    if (!seed.reportValidity()) event.preventDefault();
  };
  byId("random-seed").onclick = () => {
    seed.value = `${Math.floor(Math.random() * 1e6)}`;
    aim();
  };
  aim();
  byId("presets").replaceChildren(...cards.map(({ link }) => make("li", {}, link)));
}

function rowOf({ id, name, size, changed }: StoredWorld): HTMLElement {
  const download = reporting("The world cannot be downloaded", async () =>
    offerDownload(`${name}.karst`, (await readWorld(id)).bytes),
  );
  const remove = reporting("The world cannot be deleted", async () => {
    if (
      (await ask(`Delete ${name}?`, "All that was built in it goes for good.", [
        "Keep it",
        "Delete",
      ])) !== "Delete"
    )
      return;
    await deleteWorld(id);
    await showWorlds();
  });
  const when = new Date(changed).toLocaleString(undefined, {
    dateStyle: "medium",
    timeStyle: "short",
  });
  return make(
    "li",
    { className: "row" },
    make(
      "a",
      { href: `?saved=${id}` },
      name,
      make("small", {}, `${when}, ${Math.ceil(size / 1000)} kB`),
    ),
    make("button", { ariaLabel: `Download ${name}`, onclick: download }, "Download"),
    make("button", { ariaLabel: `Delete ${name}`, onclick: remove }, "Delete"),
  );
}

async function showWorlds(): Promise<void> {
  // A browser with no storage has none, and the game says so once it matters.
  const worlds = await listWorlds().catch(() => []);
  byId("saved").hidden = worlds.length === 0;
  byId("worlds").replaceChildren(...worlds.map(rowOf));
  byId("fragile").hidden = (await navigator.storage?.persisted().catch(() => false)) ?? false;
}

export function showHome(): void {
  byId("home").hidden = false;
  showPresets();
  addEventListener("pageshow", showWorlds);
  showWorlds();
  byId("persist").onclick = async () => {
    if (await navigator.storage?.persist()) await showWorlds();
    else
      await ask(
        "The browser has declined",
        "It may agree once the page is installed as an app, or bookmarked.",
      );
  };
  const open = reporting("The file cannot be opened", async (file: File) =>
    location.assign(await takeFile(file)),
  );
  onDrop(open);
  const upload = byId<HTMLInputElement>("upload");
  upload.onchange = async () => {
    if (upload.files?.[0]) await open(upload.files[0]);
    upload.value = "";
  };
}
