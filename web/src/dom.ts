// The page's own dialogs, and helpers for its elements. Text only ever goes in as text.
import { Failure } from "./messages";

export function byId<Kind extends HTMLElement = HTMLElement>(id: string): Kind {
  return document.getElementById(id) as Kind;
}

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** A screen reader would read out again what is set again. */
export function setText(element: HTMLElement, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

/** Covers the page while there is a `task`. `done` is 0 to 1, if it is known. */
export function showProgress(task?: string, done?: number): void {
  byId("loading").hidden = task === undefined;
  setText(byId("task"), task ?? "");
  const bar = byId<HTMLProgressElement>("progress");
  if (done === undefined) bar.removeAttribute("value");
  else bar.value = done;
}

/** Gives the choice that was made, or nothing if the dialog was dismissed. */
export function ask(
  title: string,
  text: string,
  choices = ["OK"],
  fields: Node[] = [],
): Promise<string> {
  const dialog = byId<HTMLDialogElement>("notice");
  showProgress();
  document.exitPointerLock?.();
  setText(byId("notice-title"), title);
  setText(byId("notice-text"), text);
  byId("notice-fields").replaceChildren(...fields);
  const button = (choice: string) =>
    make("button", { type: "button", onclick: () => dialog.close(choice) }, choice);
  byId("notice-choices").replaceChildren(...choices.map(button));
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => resolve(dialog.returnValue), { once: true }),
  );
}

export function messageOf(error: unknown): string {
  return error instanceof Failure ? error.message : `${error}\nFix: load the page again`;
}

/** For a control's handler: any failure of `work` is shown under that title. */
export function reporting<Given extends unknown[]>(
  title: string,
  work: (...given: Given) => unknown,
): (...given: Given) => Promise<void> {
  return async (...given) => {
    try {
      await work(...given);
    } catch (error) {
      await ask(title, messageOf(error));
    }
  };
}

export function offerDownload(name: string, bytes: BlobPart): void {
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Small values, which a browser may refuse to keep. */
function valuesIn(storage: () => Storage) {
  return {
    get(key: string): string | null {
      try {
        return storage().getItem(`karst ${key}`);
      } catch {
        return null;
      }
    },
    set(key: string, value: string): void {
      try {
        storage().setItem(`karst ${key}`, value);
      } catch {
        // They last for this visit.
      }
    },
  };
}

export const preferences = valuesIn(() => localStorage);
/** These outlast a reload, and a phone's closing the tab to save memory. */
export const tabValues = valuesIn(() => sessionStorage);
