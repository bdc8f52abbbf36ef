import leven from "leven";
import { type JsonSchema, lazily } from "../../core/base/data.js";
import { ASSERTIONS } from "../../core/schema/assertions.js";
import { keyPath, pointerTo } from "../../core/schema/faults.js";
import { propertiesOf } from "../../core/schema/inputs.js";
import { META_SCHEMAS } from "../../core/schema/meta-schemas.js";
import { everySchemaIn } from "../../core/schema/subschemas.js";

/** Beside those of the meta-schemas, some that OpenAPI made common. */
const keywords = lazily(() => [
  ...META_SCHEMAS.flatMap((schema) => Object.keys(propertiesOf(schema))),
  ...[...ASSERTIONS, "nullable", "example", "discriminator"],
]);

const folded = (word: string) => word.toLowerCase().replace(/[$_-]/g, "");

/** An unknown keyword is legal, and checks nothing. One that is a slip away from a known one was meant to check. */
export function misspeltKeywords(root: JsonSchema | undefined, subject: string): string[] {
  return (root ? everySchemaIn(root) : []).flatMap(({ schema, path }) =>
    Object.keys(schema)
      .filter((key) => !keywords().includes(key) && !key.startsWith("x-"))
      .flatMap((key) => {
        const distance = (known: string) => leven(folded(key), folded(known));
        const isSwap = (known: string) => `${[...key].sort()}` === `${[...known].sort()}`;
        const [meant] = keywords()
          .filter((known) => distance(known) <= (key.length > 6 || isSwap(known) ? 2 : key.length > 3 ? 1 : 0))
          .sort((a, b) => distance(a) - distance(b));
        const place = keyPath(pointerTo(path, key));
        return meant
          ? `${subject} has the unknown keyword ${place}, which checks nothing. Did you mean "${meant}"?`
          : [];
      }),
  );
}
