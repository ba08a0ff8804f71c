// Imports a file, and asks for what a heightmap does not say of itself.
import { ask, make } from "./dom";
import type { Engine } from "./engine";
import { Failure } from "./messages";

const ENCODINGS = {
  "": "Grey, or numbers",
  brightness: "Colours, by brightness",
  "terrain-rgb": "Terrain-RGB (Mapbox)",
  terrarium: "Terrarium (Mapzen, AWS)",
};

/** Makes a world at `path`, and gives what the user should know of it. */
export async function importFile(engine: Engine, file: string, path: string): Promise<string[]> {
  const options = Object.entries(ENCODINGS).map(([value, text]) => make("option", { value }, text));
  const encoding = make("select", {}, ...options);
  const spacing = make("input", { size: 8, placeholder: "1" });
  const size = make("input", { size: 8, placeholder: "513x513" });
  const fields = [
    /\.(raw|r16|r32)$/i.test(file)
      ? make("label", {}, "Samples across and down", size)
      : make("label", {}, "Heights are", encoding),
    make("label", {}, "Metres between samples", spacing),
  ];
  for (let hasAsked = false; ; hasAsked = true) {
    try {
      const layout = { encoding: encoding.value, spacing: spacing.value, size: size.value };
      return engine.call("import", { file, path, ...layout });
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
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
