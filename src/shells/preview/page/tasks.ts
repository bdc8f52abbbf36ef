// The list of open tasks, and the suggestions for a seed. Only what can be seen is made, so thousands cost nothing.
import type { Catalog } from "../protocol.js";
import { byId, element, refill } from "./dom.js";

type Task = Catalog["tasks"][number];

/** Of a longer list, only the features are shown until one is opened. */
const MOST_UNFOLDED = 100;
const MOST_SUGGESTED = 20;

function matching<Each extends { seed: string; text: string }>(all: readonly Each[], typed: string): Each[] {
  const fold = (text: string) => text.normalize("NFKC").toLowerCase();
  const words = fold(typed).split(/\s+/);
  return all.filter(({ seed, text }) => {
    const own = fold(`${seed} ${text}`);
    return words.every((word) => own.includes(word));
  });
}

export function markChosen(seeds: readonly string[]): void {
  for (const task of byId("open-tasks").querySelectorAll("button")) task.ariaCurrent = `${seeds.includes(task.value)}`;
}

function featureOf(name: string, tasks: readonly Task[], open: boolean, seeds: readonly string[]): Node {
  const group = element("details", { open, title: name }, element("summary", {}, `${name} (${tasks.length})`));
  const fill = () => {
    for (const { seed, text } of group.open && group.children.length === 1 ? tasks : [])
      group.append(
        element(
          "button",
          { type: "button", tabIndex: -1, value: seed, title: text, ariaCurrent: `${seeds.includes(seed)}` },
          text,
        ),
      );
  };
  group.addEventListener("toggle", fill);
  fill();
  return group;
}

/** The arrows walk the list, so that Tab can pass over it. Enter in the filter takes the first task. */
export function listenToTaskKeys(): void {
  const [filter, list] = [byId("task-filter"), byId("open-tasks")];
  filter.parentElement?.addEventListener("keydown", (event) => {
    const stops = [filter, ...list.querySelectorAll<HTMLElement>("[open] > button, details:not([open]) > summary")];
    const at = stops.indexOf(event.target as HTMLElement);
    const step = event.key === "ArrowDown" ? 1 : event.key === "ArrowUp" ? -1 : 0;
    const takesFirst = event.key === "Enter" && at === 0;
    if (event.isComposing || !(step || takesFirst)) return;
    event.preventDefault();
    if (takesFirst) stops[1]?.click();
    else (at < 0 ? ((event.target as Element).nextElementSibling as HTMLElement | null) : stops[at + step])?.focus();
  });
}

export function showTasks({ tasks }: Catalog, seeds: readonly string[]): void {
  const open = tasks.filter(({ done }) => !done);
  const found = matching(open, byId("task-filter").value);
  byId("task-count").textContent =
    `Open tasks (${found.length < open.length ? `${found.length} of ` : ""}${open.length})`;
  const features = new Map<string, Task[]>();
  for (const task of found) features.get(task.feature)?.push(task) ?? features.set(task.feature, [task]);
  const unfolds = (own: readonly Task[]) =>
    found.length <= MOST_UNFOLDED || (own.length <= MOST_UNFOLDED && own.some(({ seed }) => seeds.includes(seed)));
  refill(byId("open-tasks"), found, () =>
    Array.from(features, ([name, own]) => featureOf(name, own, unfolds(own), seeds)),
  );
  for (const [place, stop] of [...byId("open-tasks").querySelectorAll<HTMLElement>("button, summary")].entries())
    stop.tabIndex = place === Number(found.length <= MOST_UNFOLDED) ? 0 : -1;
}

/** Offers the few seeds that have what is typed, and says whether that is a whole one. */
export function suggestSeeds({ specs, tasks }: Catalog, typed: string): boolean {
  const known = [
    ...tasks.filter(({ done }) => !done),
    ...specs.map(({ seed, title }) => ({ seed, text: title })),
    ...tasks.filter(({ done }) => done),
  ];
  const some = matching(known, typed).slice(0, MOST_SUGGESTED);
  refill(byId("known-seeds"), some, () => some.map(({ seed, text }) => element("option", { value: seed }, text)));
  return known.some(({ seed }) => seed === typed);
}

/** It names a task by its line or by its place in a list, which an edit above it changes. */
export const isByPlace = (seed: string): boolean => /#L?\d+$/.test(seed);

/** The seed that a task has after an edit or a move of its file, or none if it is gone. */
export function followed(seed: string, before: Catalog, after: Catalog): string[] {
  const keyOf = (task: Task) => `${task.seed.split("#", 1)[0]} ${task.text.replace(/^\d+[.)]\s*/, "")}`;
  const old = before.tasks.find((task) => task.seed === seed);
  const fileOf = (task: Task) => task.seed.split("#", 1)[0];
  if (old && !after.tasks.some((task) => fileOf(task) === fileOf(old))) {
    const files = new Set(before.tasks.map(fileOf));
    const moved = after.tasks.filter((task) => task.text === old.text && !files.has(fileOf(task)));
    if (moved.length === 1) return moved.map((task) => task.seed);
  }
  if (!old || !isByPlace(seed)) return [seed];
  const twinsIn = ({ tasks }: Catalog) => tasks.filter((task) => keyOf(task) === keyOf(old));
  const same = twinsIn(after)[twinsIn(before).indexOf(old)];
  // A task that was only reworded stands where it stood, among as many others.
  return same
    ? [same.seed]
    : after.tasks[before.tasks.indexOf(old)]?.seed === seed && after.tasks.length === before.tasks.length
      ? [seed]
      : [];
}
