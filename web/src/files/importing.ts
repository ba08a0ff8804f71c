// Makes a world of a file that is dropped, and asks for what a heightmap does not say of itself.
import { ask, make, showProgress } from "../dom";
import { MAX_RECIPE_BYTES } from "../link";
import { Failure, type Fault } from "../messages";
import { inWorker } from "./jobs";

const MAX_FILE_BYTES = 256 << 20;

const ENCODINGS = {
  "": "Grey, or numbers",
  brightness: "Colours, by brightness",
  "terrain-rgb": "Terrain-RGB (Mapbox)",
  terrarium: "Terrarium (Mapzen, AWS)",
};

/** Gives the stored world, and what the user should know of it, or else the storage's refusal. */
async function store(file: File): Promise<{ id: string; notes: string[]; refusal?: Fault }> {
  const options = Object.entries(ENCODINGS).map(([value, text]) => make("option", { value }, text));
  const encoding = make("select", {}, ...options);
  const spacing = make("input", { size: 8, placeholder: "1" });
  const size = make("input", { size: 8, placeholder: "513x513" });
  const fields = [
    /\.(raw|r16|r32)$/i.test(file.name)
      ? make("label", {}, "Samples across and down", size)
      : make("label", {}, "Heights are", encoding),
    make("label", {}, "Metres between samples", spacing),
  ];
  for (let hasAsked = false; ; hasAsked = true) {
    try {
      const layout = { encoding: encoding.value, spacing: spacing.value, size: size.value };
      showProgress(`Reading ${file.name}`);
      return await inWorker("store", { file, layout });
    } catch (error) {
      if (!(error instanceof Failure) || /\.(karst|toml)$/i.test(file.name)) throw error;
      // The engine's remedies name the program's flags.
      const namesFlag = / --\w/.test(error.remedy);
      if (hasAsked || /--(encoding|size)/.test(error.remedy)) {
        const text = namesFlag ? error.cause : error.message;
        const choice = await ask("How is it to be read?", text, ["Import", "Cancel"], fields);
        if (choice === "Import") continue;
      }
      if (!namesFlag) throw error;
      const remedy = `run \`karst import\` on a computer and ${error.remedy}; then drop its world here`;
      throw new Failure(error.cause, remedy, error.line);
    }
  }
}

/** Makes a stored world of the file, and gives the address that opens it. */
export async function takeFile(file: File): Promise<string> {
  const isRecipe = /\.toml$/i.test(file.name);
  try {
    if (file.size > (isRecipe ? MAX_RECIPE_BYTES : MAX_FILE_BYTES))
      throw new Failure(
        `it is over the page's limit of ${isRecipe ? 1 : 256} MiB`,
        "use the karst program on a computer",
      );
    const { id, notes, refusal } = await store(file);
    if (refusal) throw Failure.of(refusal);
    if (notes.length > 0) await ask(`${file.name} is imported`, notes.join("\n"), ["Play"]);
    return `?saved=${id}`;
  } catch (error) {
    throw error instanceof Failure
      ? new Failure(error.cause, error.remedy, error.line, file.name)
      : error;
  }
}

/** Has a file that is dropped anywhere on the page go to `use`. */
export function onDrop(use: (file: File) => void): void {
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    use(file);
  });
}
