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

/** The arrows walk the list, so that Tab can skip it. Enter in the filter takes the first task. */
export function listenToTaskKeys(): void {
  const [filter, list] = [byId("task-filter"), byId("open-tasks")];
  filter.parentElement?.addEventListener("keydown", (event) => {
    const stops = [filter, ...list.querySelectorAll<HTMLElement>("[open] > button, details:not([open]) > summary")];
    const at = stops.indexOf(event.target as HTMLElement);
    const step = event.key === "ArrowDown" ? 1 : event.key === "ArrowUp" ? -1 : 0;
    const takesFirst = event.key === "Enter" && at === 0;
    if (event.isComposing || !(step || takesFirst)) return;
    event.preventDefault();
    if (takesFirst) {
      const first = list.querySelector("details");
      first?.toggleAttribute("open", true);
      // The browser would send this event too late for the click.
      first?.dispatchEvent(new Event("toggle"));
      first?.querySelector("button")?.click();
    } else (at < 0 ? ((event.target as Element).nextElementSibling as HTMLElement | null) : stops[at + step])?.focus();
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
  const list = byId("open-tasks");
  const stops = () => [...list.querySelectorAll<HTMLElement>("button, summary")];
  const nameOf = (stop: HTMLElement | undefined) => `${stop?.parentElement?.title} ${stop?.title}`;
  // An edit on the disk must not disturb someone who is moving through the list.
  const isSameFilter = list.dataset.filter === byId("task-filter").value;
  const folds = new Map(
    isSameFilter ? Array.from(list.querySelectorAll("details"), ({ title, open }) => [title, open]) : [],
  );
  const focused = stops().indexOf(document.activeElement as HTMLElement);
  const focusedName = nameOf(stops()[focused]);
  list.dataset.filter = byId("task-filter").value;
  refill(list, found, () =>
    Array.from(features, ([name, own]) => featureOf(name, own, folds.get(name) ?? unfolds(own), seeds)),
  );
  for (const [place, stop] of stops().entries())
    stop.tabIndex = place === Number(found.length <= MOST_UNFOLDED) ? 0 : -1;
  if (focused >= 0)
    (stops().find((stop) => nameOf(stop) === focusedName) ?? stops()[focused] ?? stops().at(-1))?.focus();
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

/** A task's seed may be its number, its line or its first words, and an edit elsewhere in its list can change each of those. */
export function followed(seed: string, before: Catalog, after: Catalog): string[] {
  const old = before.tasks.find((task) => task.seed === seed);
  if (!old) return [seed];
  const fileOf = (task: Task) => task.seed.split("#", 1)[0];
  const wordsOf = (task: Task) => task.text.replace(/^[A-Z-]*\d[\d.]*[.):]?\s+/, "");
  const listIn = ({ tasks }: Catalog) => tasks.filter((task) => fileOf(task) === fileOf(old));
  const [then, now] = [listIn(before), listIn(after)];
  if (now.length === 0) {
    const files = new Set(before.tasks.map(fileOf));
    const moved = after.tasks.filter((task) => task.text === old.text && !files.has(fileOf(task)));
    // A seed that is a label works again if its file comes back.
    return moved.length === 1 ? moved.map((task) => task.seed) : /#L?\d+$/.test(seed) ? [] : [seed];
  }
  const twinsIn = (tasks: readonly Task[]) => tasks.filter((task) => wordsOf(task) === wordsOf(old));
  const isNew = (task: Task | undefined) => task && !then.some((other) => wordsOf(other) === wordsOf(task));
  // A task that was only reworded stands where it stood among as many others, or still has its ID.
  const reworded =
    now.length === then.length
      ? now[then.indexOf(old)]
      : /#[A-Z]+-?\d+$/.test(seed) && !/#L\d+$/.test(seed)
        ? now.find((task) => task.seed === seed)
        : undefined;
  const found = twinsIn(now)[twinsIn(then).indexOf(old)] ?? (isNew(reworded) ? reworded : undefined);
  return found ? [found.seed] : [];
}
