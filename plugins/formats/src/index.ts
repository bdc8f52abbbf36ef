import type { Pack } from "iori-prompt";
import { asciidoc } from "./asciidoc.js";
import { gherkin } from "./gherkin.js";
import { openapi } from "./openapi.js";

export default { kind: "pack", readers: [gherkin, asciidoc, openapi] } satisfies Pack;
