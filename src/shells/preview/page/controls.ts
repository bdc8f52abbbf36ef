// The form: from the state to the controls, and from what the user does to the state.

import type { Answer, Catalog, Field } from "../protocol.js";
import type { State } from "./address.js";
import { byId, element, offer, refill } from "./dom.js";
import { listenToTaskKeys, markChosen, showTasks, suggestSeeds } from "./tasks.js";

/** Changes the state. The answer is asked for once the user has paused for so many milliseconds. */
export type Change = (changes: Partial<State>, pause?: number) => void;

export const TYPING = 200;

/** The slider goes from 500 tokens, and doubles in each ten steps. */
const tokensAt = (step: number) => Number((500 * 2 ** (step / 10)).toPrecision(2));
const stepOf = (tokens: number) => Math.round(10 * Math.log2(Math.max(tokens, 1) / 500));

const seedFields = () => [...byId("seeds").querySelectorAll("input")];

function seedField(value: string): HTMLInputElement {
  const field = element("input", {
    value,
    ariaLabel: "Spec or task",
    placeholder: "A spec, a folder, or SPEC#TASK",
    autocomplete: "off",
  });
  field.setAttribute("list", "known-seeds");
  return field;
}

export function showSeeds(seeds: readonly string[]): void {
  byId("seeds").replaceChildren(...(seeds.length > 0 ? seeds : [""]).map(seedField));
  // The end of a seed says the most.
  for (const field of seedFields()) field.scrollLeft = field.scrollWidth;
}

export function showChoices(state: State): void {
  showSeeds(state.seeds);
  for (const name of ["query", "terms", "diff", "base", "code", "budget", "model", "target"] as const)
    byId(name).value = state[name];
  for (const radio of document.querySelectorAll<HTMLInputElement>("[name=work]"))
    radio.checked = radio.value === state.work;
}

export function listenToControls(current: () => { state: State; catalog: Catalog }, change: Change): void {
  const form = byId("choices");
  const on = (id: string, name: string, act: (value: string, target: HTMLInputElement, event: Event) => void) => {
    // What an input method has not yet settled is no text.
    for (const each of name === "input" ? [name, "compositionend"] : [name])
      byId(id).addEventListener(each, (event) => {
        const target = event.target as HTMLInputElement;
        if (!(event as InputEvent).isComposing) act(target.value, target, event);
      });
  };
  listenToTaskKeys();
  form.addEventListener("submit", (event) => event.preventDefault());
  on("choices", "change", (work, { name }) => name === "work" && change({ work }));

  // Half a name would only give an error, so a seed counts once it is whole or the user says so.
  const takeSeeds = () => {
    const seeds = seedFields()
      .map(({ value }) => value.trim())
      .filter(Boolean);
    if (`${seeds}` !== `${current().state.seeds}`) change({ seeds, suggested: "" });
  };
  on("seeds", "change", takeSeeds);
  on("seeds", "focusin", (typed) => suggestSeeds(current().catalog, typed));
  // Under an error, each key may be the one that fixes it.
  on(
    "seeds",
    "input",
    (typed) => (suggestSeeds(current().catalog, typed) || byId("alerts").hasChildNodes()) && takeSeeds(),
  );
  on("task-filter", "input", () => showTasks(current().catalog, current().state.seeds));
  on("add-seed", "click", () => byId("seeds").appendChild(seedField("")).focus());
  on("open-tasks", "click", (seed, _, event) => {
    if (!seed) return;
    showSeeds([seed]);
    change({ seeds: [seed], suggested: "" });
    // It was chosen by a key.
    if ((event as MouseEvent).detail === 0) byId("copy-prompt").focus();
  });

  for (const name of ["query", "terms", "diff", "base", "budget", "model", "target"])
    on(name, "input", (value) => change({ [name]: value }, TYPING));
  for (const name of ["code", "language", "provider", "preset"])
    on(name, "change", (value) => change({ [name]: value }));

  on("noGuess", "change", (_, { checked }) => change({ noGuess: checked ? "yes" : "" }));
  on("slider", "input", (step) => {
    byId("budget").value = `${tokensAt(Number(step))}`;
    change({ budget: byId("budget").value }, 40);
  });
  on("inputs", "input", (value, { dataset }) =>
    change({ inputs: { ...current().state.inputs, [`${dataset.input}`]: value } }, TYPING),
  );
}

export function showCatalog(catalog: Catalog, { seeds }: State): void {
  byId("project").textContent = catalog.project;
  document.title = `${catalog.project} · iori-prompt`;
  showTasks(catalog, seeds);
}

function controlOf({ control, options, standing }: Field) {
  if (control === "number") return element("input", { inputMode: "decimal", placeholder: standing });
  if (control === "text") return element("textarea", { rows: 2, placeholder: standing });
  if (control === "json")
    return element("textarea", { rows: 3, className: "code", placeholder: standing || "JSON", spellcheck: false });
  const unset = element("option", { value: "" }, standing && `default (${standing})`);
  return element("select", {}, unset, ...options.map((value) => element("option", { value }, value)));
}

function inputField(field: Field, inputs: State["inputs"]): Node {
  const { name, required, description } = field;
  const control = Object.assign(controlOf(field), {
    value: Object.hasOwn(inputs, name) ? inputs[name] : "",
    ariaRequired: `${required}`,
  });
  control.dataset.input = name;
  return element(
    "label",
    {},
    required ? `${name} *` : name,
    control,
    element("span", { className: "hint" }, description),
  );
}

/** All in the form that follows from the state, the catalog and the last answer. */
export function showControls(state: State, catalog: Catalog, answer: Answer | undefined): void {
  const { preset, prompt, errors = [] } = answer ?? {};
  for (const part of document.querySelectorAll<HTMLElement>("[data-work]"))
    part.hidden = part.dataset.work !== state.work;
  byId("diff").disabled = state.base.trim() !== "";
  byId("guess").hidden = state.work !== "diff" || !(state.noGuess || prompt?.hasGuess);
  byId("noGuess").checked = Boolean(state.noGuess);
  markChosen(state.seeds);

  const named = (names: readonly string[]) => names.map((name) => [name, name] as const);
  const automatic = preset && !state.preset ? `${preset.name} (auto)` : "auto";
  offer(byId("preset"), [["", automatic], ...named(catalog.presets.map(({ name }) => name))], state.preset);
  offer(byId("language"), [["", "auto"], ...named(preset?.languages ?? [])], state.language);
  offer(byId("provider"), named(catalog.providers), state.provider);
  byId("about-preset").textContent = preset?.description ?? "";
  byId("model").placeholder = preset?.model || "MODEL";

  const tokens = Number(state.budget.normalize("NFKC").replaceAll(",", "")) || prompt?.budget;
  if (tokens) Object.assign(byId("slider"), { value: stepOf(tokens), ariaValueText: `${tokens} tokens` });

  if (preset)
    refill(byId("inputs"), [preset.name, preset.fields], () =>
      preset.fields.map((field) => inputField(field, state.inputs)),
    );
  const faulty = errors.flatMap((message) =>
    message.startsWith("wrong inputs") ? message.split("\n").map((row) => /^\s+([^\s.[]+)/.exec(row)?.[1]) : [],
  );
  for (const control of byId("inputs").querySelectorAll<HTMLElement>("[data-input]"))
    control.ariaInvalid = `${faulty.includes(control.dataset.input)}`;
}
