import { byId, make, messageOf } from "../dom";
import type { Engine } from "../engine";

const KEPT_LINES = 200;

/** `run` gives a command's answer. */
export function offerConsole(engine: Engine, run: (command: string) => Promise<unknown>): void {
  const [log, field] = [byId("log"), byId<HTMLInputElement>("command")];
  const history: string[] = [];
  let recalled = 0;

  function add(text: string, className: string): void {
    log.append(make("p", { className }, text));
    if (log.childElementCount > KEPT_LINES) log.firstElementChild?.remove();
    log.scrollTop = log.scrollHeight;
  }

  byId("console").addEventListener("opened", () => field.focus());
  function complete(): void {
    const { line, choices } = engine.call("complete", { line: field.value });
    field.value = line;
    if (choices.length > 0) add(choices.join("  "), "note");
    field.focus();
  }

  byId("complete").onclick = complete;
  field.onkeydown = (event) => {
    // An empty field lets the focus move on.
    if (event.key === "Tab" && !event.shiftKey && field.value) {
      event.preventDefault();
      complete();
    }
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    recalled = Math.min(Math.max(recalled + step, 0), history.length);
    field.value = history[recalled] ?? "";
  };
  byId("command-form").onsubmit = async (event) => {
    event.preventDefault();
    const command = field.value.trim();
    if (!command) return;
    field.value = "";
    recalled = history.push(command);
    add(`> ${command}`, "note");
    try {
      const answer = await run(command);
      if (answer !== null)
        add(
          typeof answer === "string"
            ? answer
            : engine.call("sentence", { command, answer: JSON.stringify(answer) }),
          "",
        );
    } catch (error) {
      add(messageOf(error), "error");
    }
  };
}
