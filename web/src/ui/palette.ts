// The hotbar, and the palette of all tools and materials.
import { byId, make, setText } from "../dom";
import type { Game } from "../game";
import type { Hud } from "../messages";
import { iconOf, labelOf } from "./icons";

function markChosen(parent: HTMLElement, value: string): HTMLButtonElement | undefined {
  const buttons = [...parent.querySelectorAll("button")];
  for (const button of buttons) button.ariaPressed = `${button.value === value}`;
  return buttons.find((button) => button.value === value);
}

/** `held` gives the name in the hotbar's chosen slot. */
function offerMaterials({ engine }: Game, held: () => string): void {
  const [materials, groups] = [byId("materials"), byId("groups")];
  const search = byId<HTMLInputElement>("search");
  // Each is drawn as it scrolls into view.
  const painter = new IntersectionObserver((entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      painter.unobserve(target);
      target.prepend(iconOf(engine, (target as HTMLButtonElement).value));
    }
  });
  let offered: { text: string; group: string; button: HTMLButtonElement }[] = [];
  let chosenGroup = "all";

  function show(): void {
    const words = labelOf(search.value).toLowerCase().match(/\S+/g) ?? [];
    const shown = offered.filter(({ text, group }) =>
      words.length > 0
        ? words.every((word) => text.includes(word))
        : chosenGroup === "all" || chosenGroup === group,
    );
    const isExact = ({ button }: (typeof shown)[number]) => +(button.title === words.join(" "));
    shown.sort((a, b) => isExact(b) - isExact(a));
    materials.replaceChildren(...shown.map(({ button }) => button));
    markChosen(materials, held());
    markChosen(groups, words.length > 0 ? "" : chosenGroup);
  }

  byId("palette").addEventListener("opened", () => {
    painter.disconnect();
    offered = engine.call("palette", {}).map(({ name, group }) => {
      const title = labelOf(name);
      const onclick = () => engine.call("putInSlot", { name });
      const button = make("button", { type: "button", value: name, title, onclick }, title);
      painter.observe(button);
      return { text: `${title} ${group}`.toLowerCase(), group, button };
    });
    const choose = (value: string) => () => {
      [chosenGroup, search.value] = [value, ""];
      show();
    };
    groups.replaceChildren(
      ...[...new Set(["all", ...offered.map(({ group }) => group)])].map((value) =>
        make("button", { type: "button", value, onclick: choose(value) }, value),
      ),
    );
    search.value = "";
    show();
    // A phone's keyboard would hide the materials.
    if (!document.body.classList.contains("touched")) search.focus({ preventScroll: true });
  });
  search.oninput = show;
  search.onkeydown = (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    materials.querySelector("button")?.click();
  };
}

export function offerPalette(game: Game): void {
  const { engine } = game;
  const [hotbar, tools] = [byId("hotbar"), byId("tools")];
  let hud: Hud | undefined;
  let belt = "";

  function slotButton(name: string, slot: number): HTMLButtonElement {
    const title = labelOf(name);
    const onclick = () => engine.call("chooseSlot", { slot });
    return make(
      "button",
      { type: "button", title, ariaLabel: title, value: `${slot}`, onclick },
      iconOf(engine, name),
    );
  }

  function showBelt({ hotbar: names, slot, tool, brush }: Hud): void {
    const old = [...hotbar.querySelectorAll("button")];
    for (const button of old.slice(names.length)) button.remove();
    names.forEach((name, place) => {
      if (!old[place]) hotbar.append(slotButton(name, place));
      else if (old[place].title !== labelOf(name)) old[place].replaceWith(slotButton(name, place));
    });
    const chosen = markChosen(hotbar, `${slot}`);
    chosen?.scrollIntoView({ inline: "nearest", block: "nearest" });
    markChosen(tools, tool);
    setText(byId("brush"), brush || (chosen?.title ?? ""));
    setText(byId("brush-now"), brush);
    for (const button of byId("deeds").querySelectorAll("button"))
      button.hidden = !button.dataset.tools?.split(" ").includes(tool);
  }

  /** One at a time, as the frame that brings new materials is a long one already. */
  function redrawIcons(slot = 0): void {
    const [button, name] = [hotbar.children[slot], hud?.hotbar[slot]];
    if (!button || name === undefined) return;
    button.replaceChildren(iconOf(engine, name));
    requestAnimationFrame(() => redrawIcons(slot + 1));
  }

  game.keepers.add((news) => {
    if (news.newMaterials && hud) requestAnimationFrame(() => redrawIcons());
    if (!news.hud) return;
    hud = news.hud;
    const beltNow = `${[hud.hotbar, hud.slot, hud.tool, hud.brush]}`;
    if (belt !== beltNow) showBelt(hud);
    belt = beltNow;
  });

  const toolButton = (value: string, tool: number) =>
    make(
      "button",
      { type: "button", value, onclick: () => engine.call("takeTool", { tool }) },
      value,
    );
  tools.replaceChildren(...engine.call("tools", {}).map(toolButton));
  for (const button of document.querySelectorAll<HTMLElement>("[data-once]"))
    button.addEventListener("click", () => game.controls.tap(button.dataset.once ?? "", true));
  offerMaterials(game, () => hud?.hotbar[hud.slot] ?? "");
}
