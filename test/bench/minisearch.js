// What a plain search engine does for one question: index the sections of the working folder's specs, and search once.
import { readdirSync, readFileSync } from "node:fs";
import MiniSearch from "minisearch";

const files = readdirSync(".", { recursive: true }).filter((file) => file.endsWith(".md"));
const sections = files.flatMap((file) => readFileSync(file, "utf8").split(/^(?=#+ )/m));
const index = new MiniSearch({ fields: ["text"] });
index.addAll(sections.map((text, id) => ({ id, text })));
if (index.search(process.argv[2]).length === 0) throw new Error("nothing was found");
