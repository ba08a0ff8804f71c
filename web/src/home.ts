// The start page: presets, a seed, and the worlds that this browser keeps.
import { ask, byId, make, offerDownload, reporting } from "./dom";
import { onDrop, takeFile } from "./files/importing";
import {
  changeWorld,
  copyWorld,
  deleteWorld,
  listWorlds,
  readWorld,
  type StoredWorld,
} from "./store";

const PRESETS = {
  karst: ["Karst", "Limestone towers, gorges and sinkholes, over river caves."],
  alpine: ["Alpine", "Snowy ridges over forests, lakes and waterfalls."],
  canyon: ["Canyon", "A red plateau that rivers have cut through."],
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

function buttonsOf({ id, name, isDeleted }: StoredWorld): HTMLElement[] {
  const button = (verb: string, work: () => Promise<unknown>) => {
    const onclick = reporting(`${verb} has failed`, async () => {
      await work();
      await showWorlds();
    });
    return make("button", { ariaLabel: `${verb} ${name}`, onclick }, verb);
  };
  const rename = async () => {
    const field = make("input", { value: name, ariaLabel: "Name", maxLength: 80 });
    const choice = await ask(`Rename ${name}`, "", ["Cancel", "Rename"], [field]);
    if (choice === "Rename" && field.value.trim())
      await changeWorld(id, { name: field.value.trim() });
  };
  const erase = async () => {
    const choice = await ask(`Erase ${name}?`, "All that was built in it goes for good.", [
      "Keep it",
      "Erase",
    ]);
    if (choice === "Erase") await deleteWorld(id);
  };
  return isDeleted
    ? [button("Restore", () => changeWorld(id, { isDeleted: false })), button("Erase", erase)]
    : [
        button("Rename", rename),
        button("Copy", () => copyWorld(id)),
        button("Download", async () => offerDownload(`${name}.karst`, (await readWorld(id)).bytes)),
        button("Delete", () => changeWorld(id, { isDeleted: true })),
      ];
}

function rowOf(world: StoredWorld): HTMLElement {
  const { id, name, size, changed, picture, isDeleted } = world;
  const when = new Date(changed).toLocaleString(undefined, {
    dateStyle: "medium",
    timeStyle: "short",
  });
  return make(
    "li",
    { className: "row" },
    make("img", { src: picture ?? "icon-192.png", alt: "" }),
    make(
      "a",
      isDeleted ? {} : { href: `?saved=${id}` },
      name,
      make("small", {}, `${when}, ${Math.ceil(size / 1000)} kB`),
    ),
    ...buttonsOf(world),
  );
}

async function showWorlds(): Promise<void> {
  // A browser with no storage has none, and the game says so once it matters.
  const worlds = await listWorlds().catch(() => []);
  byId("saved").hidden = worlds.length === 0;
  const deleted = worlds.filter((world) => world.isDeleted);
  byId("worlds").replaceChildren(...worlds.filter((world) => !world.isDeleted).map(rowOf));
  byId("bin").hidden = deleted.length === 0;
  byId("deleted").replaceChildren(...deleted.map(rowOf));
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
