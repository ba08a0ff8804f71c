// Which of the menu, the palette, the map and the panels is open, and who has the pointer.
import { byId } from "../dom";
import type { Game } from "../game";
import { lockPointer } from "../input/desk";
import { isTouched } from "../input/touch";

const PANES = ["menu", "palette", "map", "console", "chat", "editor", "photo"] as const;
export type Pane = (typeof PANES)[number];

export class Panes {
  current?: Pane;
  /** The player has asked for the pointer, and not for the menu. */
  private freesPointer = false;

  constructor(private readonly game: Game) {
    for (const pane of PANES) {
      const element = byId(pane);
      // The engine has to hear of these two, and then asks for them.
      const isAction = pane === "palette" || pane === "map";
      byId(`open-${pane}`).addEventListener("click", () =>
        isAction ? game.controls.tap(pane, true) : this.show(pane),
      );
      for (const button of element.querySelectorAll(".close"))
        button.addEventListener("click", () => this.show());
      element.addEventListener("close", () => this.current === pane && this.show());
    }
    byId("materials").addEventListener("click", () => this.show());
    for (const id of ["hotbar", "deeds"])
      byId(id).addEventListener("click", () => game.canvas.focus());
    addEventListener("keydown", (event) => {
      if (
        event.key !== "Escape" ||
        !this.current ||
        byId(this.current) instanceof HTMLDialogElement
      )
        return;
      event.preventDefault();
      this.show();
    });
    // The browser keeps Escape for itself while the pointer is locked.
    document.addEventListener("pointerlockchange", () => {
      if (
        !document.pointerLockElement &&
        !this.current &&
        !this.freesPointer &&
        !game.isInVr &&
        !document.querySelector("dialog[open]")
      )
        this.show("menu");
      this.freesPointer = false;
      this.showHint();
    });
    game.listeners.add(({ actions }) => {
      for (const action of actions) this.act(action);
    });

    this.showHint();
  }

  private showHint(): void {
    byId("click-to-play").hidden = !!document.pointerLockElement || !!this.current;
  }

  private act(action: string): void {
    if (action === "photo_mode") this.show(this.current === "photo" ? undefined : "photo");
    if (this.current === "photo" && action !== "menu") return;
    if (action === "menu") this.show("menu");
    if (action === "console" || action === "palette" || action === "map") this.show(action);
    const isShared = document.body.classList.contains("sharing");
    if (action === "chat" && isShared) this.show("chat");
    if (action === "design" && !isShared) this.show("editor");
    if (action === "full_screen") toggleFullScreen();
    if (action !== "cursor") return;
    this.freesPointer = !!document.pointerLockElement;
    if (this.freesPointer) document.exitPointerLock();
    else lockPointer(this.game.canvas);
  }

  /** With none, play goes on. */
  show(pane?: Pane): void {
    const before = this.current && byId(this.current);
    this.current = pane;
    // For the style sheets. With `#play:has()`, each change of the HUD would restyle the whole page.
    byId("play").dataset.pane = pane ?? "";
    if (before instanceof HTMLDialogElement) before.close();
    else if (before) before.hidden = true;
    const { game } = this;
    game.controls.releaseAll();
    game.controls.listener = undefined;
    game.steers = !pane;
    game.isPaused = pane === "menu" || pane === "photo";
    if (pane !== "photo") game.engine.call("leavePhotoMode", {});
    this.showHint();
    if (!pane) {
      game.canvas.focus();
      if (!isTouched() && !game.isInVr) lockPointer(game.canvas);
      return;
    }
    document.exitPointerLock?.();
    const element = byId(pane);
    if (element instanceof HTMLDialogElement) element.showModal();
    else element.hidden = false;
    element.dispatchEvent(new Event("opened"));
  }
}

export function toggleFullScreen(): void {
  (document.fullscreenElement
    ? document.exitFullscreen()
    : document.documentElement.requestFullscreen?.()
  )?.catch(() => {});
}
