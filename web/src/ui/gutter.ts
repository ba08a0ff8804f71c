// The line numbers beside a text field. Only those in view are made, as a long recipe has thousands.
import { make } from "../dom";

export class Gutter {
  private lines = 1;
  private marked: number[] = [];

  constructor(
    private readonly numbers: HTMLElement,
    private readonly field: HTMLTextAreaElement,
  ) {
    field.addEventListener("scroll", () => this.show());
    field.addEventListener("input", () => this.mark(this.marked));
    new ResizeObserver(() => this.show()).observe(field);
  }

  /** Counts the lines again, and shows those, from 1, as mistaken. */
  mark(lines: number[]): void {
    this.marked = lines;
    this.lines = this.field.value.split("\n").length;
    this.show();
  }

  private show(): void {
    const { numbers, field } = this;
    const height = Number.parseFloat(getComputedStyle(field).lineHeight);
    const above = Math.floor(field.scrollTop / height);
    const length = Math.min(this.lines - above, Math.ceil(field.clientHeight / height) + 1);
    const numberOf = (line: number) =>
      make("div", { className: this.marked.includes(line) ? "error" : "" }, `${line}`);
    numbers.style.width = `${`${this.lines}`.length}ch`;
    numbers.replaceChildren(...Array.from({ length }, (_, i) => numberOf(above + i + 1)));
    numbers.scrollTop = field.scrollTop - above * height;
  }
}
