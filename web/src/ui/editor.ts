// The recipe beside the running world.
import { byId, make, preferences, reporting } from "../dom";
import type { Game } from "../game";
import { linkTo } from "../link";
import { Failure } from "../messages";
import { Gutter } from "./gutter";

const CHECK_MILLISECONDS = 400;

export function offerEditor(game: Game): void {
  const { engine, mirror } = game;
  const [field, findings] = [byId<HTMLTextAreaElement>("recipe"), byId("findings")];
  const gutter = new Gutter(byId("line-numbers"), field);
  // Text with a mistake in it cannot go into the world, and must not be lost with the tab.
  const draftKey = `draft ${mirror?.world.id}`;
  let timer = 0;
  let latest: Promise<unknown> = Promise.resolve();

  function goTo(line: number): void {
    const lines = field.value.split("\n");
    const start = lines.slice(0, line - 1).reduce((sum, text) => sum + text.length + 1, 0);
    field.focus();
    field.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
    field.scrollTop = (line - 4) * (field.scrollHeight / lines.length);
  }

  function report(failures: Failure[], ...others: (Node | string)[]): void {
    const buttonOf = ({ cause, remedy, line }: Failure) =>
      make(
        "button",
        { type: "button", className: "error", onclick: () => goTo(line) },
        new Failure(cause, remedy, line).message,
      );
    findings.replaceChildren(
      ...failures.map(buttonOf),
      ...others.map((other) => (typeof other === "string" ? make("p", {}, other) : other)),
    );
    gutter.mark(failures.map(({ line }) => line));
  }

  /** Each waits for the last, which may take a while if a file must be decoded. */
  function inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    clearTimeout(timer);
    preferences.set(draftKey, field.value);
    const result = latest.then(work);
    latest = result.catch(() => {});
    return result;
  }

  /** Gives nothing if the text has a mistake. */
  async function check(text: string, applies: boolean) {
    try {
      const result = await game.changeRecipe(text, applies);
      field.ariaInvalid = "false";
      report(
        result.warnings.map(Failure.of),
        applies
          ? "The world has taken it, and keeps your edits."
          : "No mistakes. Ctrl+Enter applies it.",
      );
      return result;
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      field.ariaInvalid = "true";
      report([error]);
    }
  }

  async function apply(): Promise<void> {
    const text = field.value;
    let isNew = false;
    const applying = inTurn(() => {
      isNew = text !== engine.call("recipe", {});
      return check(text, true);
    });
    game.applying = latest;
    if (!(await applying)) return;
    if (field.value === text) preferences.set(draftKey, "");
    if (!isNew || !mirror) return;
    // It is no longer the world that its address named.
    if (mirror.world.origin) mirror.world.name += ", redesigned";
    mirror.world.origin = "";
    history.replaceState(history.state, "", `?saved=${mirror.world.id}`);
  }

  async function share(): Promise<void> {
    const text = field.value;
    const result = await inTurn(() => check(text, false));
    if (!result) return;
    if (result.needsFiles)
      throw new Failure(
        "the recipe needs files, which a link cannot carry",
        "download the world from the menu, and send that",
      );
    const value = await linkTo(text, result.seed);
    const link = make("input", { value, readOnly: true, ariaLabel: "The link" });
    const isCopied = await navigator.clipboard?.writeText(value).then(
      () => true,
      () => false,
    );
    report(
      [],
      `${isCopied ? "The link is copied." : "Copy this link."} It carries the recipe, and not what you have built.`,
      link,
    );
    link.select();
  }

  byId("editor").addEventListener("opened", () => {
    if (!field.value) {
      field.value = preferences.get(draftKey) || engine.call("recipe", {});
      field.setSelectionRange(0, 0);
      gutter.mark([]);
    }
    field.focus();
  });
  field.oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      const text = field.value;
      inTurn(async () => text === field.value && check(text, false));
    }, CHECK_MILLISECONDS);
  };
  field.onkeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) apply();
  };
  byId("apply").onclick = apply;
  byId("share").onclick = reporting("There can be no link", share);
}
