// The friends, the chat and the microphone's controls in a shared world.
import { byId, make, setText } from "../dom";
import type { Game } from "../game";
import { rememberStay } from "../joining";
import type { Party } from "../messages";
import type { Panes } from "./panes";

function lineOf({ who, text }: Party["chat"][number]): HTMLElement {
  return who
    ? make("p", {}, make("b", {}, make("bdi", {}, who), ": "), text)
    : make("p", { className: "note" }, text);
}

/** Gives a function that rebuilds those children, but only for other items: they may have the focus. */
function listIn<Item>(id: string, render: (item: Item) => HTMLElement): (items: Item[]) => void {
  let shown = "";
  return (items) => {
    const wanted = JSON.stringify(items);
    if (wanted !== shown) byId(id).replaceChildren(...items.map(render));
    shown = wanted;
  };
}

function offerChat(game: Game, panes: Panes): void {
  const field = byId<HTMLInputElement>("chat-text");
  byId("chat").addEventListener("opened", () => field.focus());
  byId("chat-form").onsubmit = (event) => {
    event.preventDefault();
    if (field.value.trim()) game.engine.call("say", { text: field.value });
    field.value = "";
    panes.show();
  };
}

export function showParty(game: Game, panes: Panes): void {
  const { engine } = game;
  const button = byId("microphone");
  const [microphone, pushes] = [
    byId<HTMLInputElement>("microphone-switch"),
    byId<HTMLInputElement>("push-to-talk"),
  ];
  const showLines = listIn("lines", lineOf);
  const showLog = listIn("chat-log", lineOf);
  const showSpeakers = listIn("speakers", (name: string) =>
    make("p", {}, make("bdi", {}, name), " is speaking"),
  );
  const showFriends = listIn("friends", ([name, checked]: [string, boolean]) => {
    const box = make("input", { type: "checkbox", checked });
    box.onchange = () => engine.call("mute", { name, mutes: box.checked });
    return make("label", {}, make("span", {}, "Mute ", make("bdi", {}, name)), box);
  });
  const showMode = () => {
    pushes.checked = !engine.call("settings", {}).switches.voice_activation;
    byId("talk").hidden = !(pushes.checked && microphone.checked);
  };

  document.body.classList.add("sharing");
  offerChat(game, panes);
  button.onclick = () => {
    engine.call("microphone", { on: !microphone.checked });
    game.canvas.focus();
  };
  microphone.onchange = () => engine.call("microphone", { on: microphone.checked });
  pushes.onchange = () => {
    engine.call("settings", { voice_activation: !pushes.checked });
    showMode();
  };
  byId("menu").addEventListener("opened", showMode);

  game.keepers.add(({ party }) => {
    if (!party) return;
    rememberStay(party.unconfirmed);
    setText(
      byId("connection"),
      party.problem && `The connection to the host is down.\n${party.problem}`,
    );
    setText(
      byId("party-title"),
      `You are ${party.name}${party.mayEdit ? "" : ", here to look"}${party.friends.length > 0 ? "" : ". Nobody else is here"}`,
    );
    setText(button, party.microphone ? "Mic on" : "Mic off");
    button.classList.toggle("sending", party.sending);
    if (button.ariaPressed !== `${party.microphone}`) {
      button.ariaPressed = `${party.microphone}`;
      microphone.checked = party.microphone;
      showMode();
    }
    showLines(party.chat.filter(({ fresh }) => fresh).slice(-5));
    showLog(party.chat);
    showSpeakers(party.friends.filter(({ speaking }) => speaking).map(({ name }) => name));
    showFriends(party.friends.map(({ name, muted }) => [name, muted]));
  });
}
