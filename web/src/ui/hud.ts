// What is shown over the view, and the palette of all tools and materials.
import { byId, make, setText } from "../dom";
import { PHOTOS } from "../downloads";
import type { Game } from "../game";
import type { Hud } from "../messages";
import { materialButton } from "./icons";

function markChosen(parent: HTMLElement, value: string): HTMLButtonElement | undefined {
  const buttons = [...parent.querySelectorAll("button")];
  for (const button of buttons) button.ariaPressed = `${button.value === value}`;
  return buttons.find((button) => button.value === value);
}

export function showHud(game: Game): void {
  const { engine } = game;
  const [hotbar, materials, tools] = [byId("hotbar"), byId("materials"), byId("tools")];
  const slots = new Map<number, HTMLButtonElement>();
  let hud: Hud | undefined;
  let belt = "";

  function showBelt({ hotbar: numbers, selected, tool, brush }: Hud): void {
    for (const number of numbers)
      if (!slots.has(number)) slots.set(number, materialButton(engine, number, false));
    hotbar.replaceChildren(...numbers.flatMap((number) => slots.get(number) ?? []));
    const chosen = markChosen(hotbar, `${selected}`);
    chosen?.scrollIntoView({ inline: "nearest", block: "nearest" });
    markChosen(materials, `${selected}`);
    markChosen(tools, tool);
    setText(byId("brush"), brush || (chosen?.title ?? ""));
    setText(byId("brush-now"), brush);
  }

  game.keepers.add((news) => {
    if (news.newMaterials) {
      slots.clear();
      belt = "";
    } else if (!news.hud) {
      return;
    }
    hud = news.hud ?? hud;
    if (!hud) return;
    const beltNow = `${[hud.hotbar, hud.selected, hud.tool, hud.brush]}`;
    if (belt !== beltNow) showBelt(hud);
    belt = beltNow;
    setText(byId("announcement"), hud.announcement.replace(`${PHOTOS}/`, ""));
    setText(
      byId("failure"),
      hud.failure && `Your edits are not being saved. Karst keeps trying.\n${hud.failure}`,
    );
    setText(
      byId("counters"),
      hud.overlay && `frame ${(game.seconds * 1000).toFixed(1)} ms\n${hud.overlay}`,
    );
    setText(byId("score"), hud.treasure);
    byId("treasure").hidden = !hud.treasure;
    byId<HTMLMeterElement>("signal").value = hud.signal;
    byId("fly").ariaPressed = `${hud.flying}`;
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
  byId("open-palette").addEventListener("click", () => {
    const numbers = [...Array(engine.call("materialCount", {})).keys()].slice(1);
    materials.replaceChildren(...numbers.map((number) => materialButton(engine, number, true)));
    markChosen(materials, `${hud?.selected}`);
  });
}
