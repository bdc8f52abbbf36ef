// The toolkits of a project: ours, its packs' and its config's.

import { isMap, toList } from "../../core/base/data.js";
import { IoriPromptError, lines } from "../../core/base/error.js";
import { wordList } from "../../core/base/text.js";
import type { Plugged } from "../../core/contracts/plugins.js";
import type { OneOrMore, Toolkit } from "../../core/contracts/toolkit.js";
import { validate } from "../../core/generated/config.js";
import { faultsOf, keyPath } from "../../core/schema/faults.js";
import type { FoundConfig } from "./find-config.js";
import { configPattern } from "./patterns.js";

/** Each pattern of a toolkit, with its key. */
function patternsOf({
  requirements,
  tasks,
  citations = [],
  stock = [],
  deltas,
}: Toolkit): [string, string | undefined][] {
  const under = (key: string, map: object | undefined, names: string) =>
    wordList(names).flatMap((name) =>
      toList((map as Record<string, OneOrMore> | undefined)?.[name]).map((source): [string, string] => [
        `${key}.${name}`,
        source,
      ]),
    );
  return [
    ...under("requirements", requirements, "ids headings"),
    ...under("tasks", tasks, "ids"),
    ...under("deltas", deltas, "path sections"),
    ...citations.flatMap((each, at) => under(`citations[${at}]`, each, "pattern defines within")),
    ...stock.flatMap((each, at) => under(`stock[${at}]`, each, "file paragraph block")),
  ];
}

function checkPatterns(toolkit: Toolkit, place: string): Toolkit {
  for (const [key, source] of patternsOf(toolkit)) configPattern(source ?? "", `${place}.${key}`);
  return toolkit;
}

/** A pack's toolkit is held to the config's schema, its functions aside. */
function checkPlugged({ part, plugin }: Plugged<Toolkit>): Toolkit {
  const { read: _read, waits: _waits, status: _status, ...tasks } = isMap(part.tasks) ? part.tasks : {};
  const faults = faultsOf(validate, {
    prompt: { context: { toolkits: [{ ...part, ...(isMap(part.tasks) && { tasks }) }] } },
  });
  const place = `the toolkit ${part.name} of ${plugin}`;
  if (faults.length === 0) return checkPatterns(part, `${place}, at ${part.name}`);
  const rows = faults.map(
    ({ path, message }) => `${keyPath(path.replace("/prompt/context/toolkits/0", ""))} ${message}`,
  );
  throw new IoriPromptError("PLUGIN_FAILED", lines(`${place} is not valid`, ...rows));
}

/** Those beside the built-in ones, checked. The config's come last. */
export const ownToolkits = ({ files }: FoundConfig, plugged: readonly Plugged<Toolkit>[]): Toolkit[] => [
  ...plugged.map(checkPlugged),
  ...files.flatMap(({ name, data }) =>
    toList(data.prompt?.context?.toolkits).map((each, at) =>
      checkPatterns(each as Toolkit, `${name}, prompt.context.toolkits[${at}]`),
    ),
  ),
];
