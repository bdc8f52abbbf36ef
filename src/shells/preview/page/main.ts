import type { Answer, Catalog, Question } from "../protocol.js";
import { keepInAddress, type State, stateFrom } from "./address.js";
import {
  type Change,
  listenToControls,
  showCatalog,
  showChoices,
  showControls,
  showSeeds,
  TYPING,
} from "./controls.js";
import { byId } from "./dom.js";
import { listenToResult, showAlerts, showAnswer, showTab, showWaiting } from "./result.js";
import { followed } from "./tasks.js";

const POLL_MS = 200;
const GONE = 'The server is gone. Run "iori-prompt preview" on the same port, and this page reconnects.';

async function call<Result>(path: string, question?: Question): Promise<Result> {
  const response = await fetch(`/api/${path}`, question && { method: "POST", body: JSON.stringify(question) }).catch(
    () => {
      throw new Error(GONE);
    },
  );
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

const showFailure = (error: unknown) => showAlerts([(error as Error).message]);

/** The part of the choices that says what the prompt is for. */
const workOf = ({ work, seeds, query, diff, base }: State) => ({
  seeds: work === "seeds" ? seeds : [],
  query: work === "query" ? query : "",
  diff: work === "diff" && !base.trim() ? diff : "",
  base: work === "diff" ? base.trim() : "",
});

function questionOf(state: State): Question {
  const { terms, code, noGuess, preset, language, budget, inputs, tab, provider, model, target } = state;
  return {
    ...workOf(state),
    ...{ terms: terms.trim(), code, noGuess, preset, language, budget: budget.trim(), inputs },
    request: tab === "request" ? { provider, model } : undefined,
    reply: tab === "reply" ? byId("reply-text").value : undefined,
    trace: tab === "trace" ? target : undefined,
  };
}

async function start(): Promise<void> {
  let revision = await call<string>("revision");
  let catalog = await call<Catalog>("catalog");
  let state = stateFrom(location.hash, catalog);
  let answer: Answer | undefined;
  let [latest, answered, timer] = [0, 0, 0];
  /** The preset that the inputs are of, and what was typed for the others. */
  let owner: string | undefined;
  const keptInputs = new Map<string, State["inputs"]>(JSON.parse(sessionStorage.getItem("inputs") ?? "[]"));

  /** From now until the next answer, what the page shows may be wrong. An answer that is on its way is not wanted. */
  const outdate = () => {
    clearTimeout(timer);
    showWaiting();
    return ++latest;
  };
  const ask = async (): Promise<void> => {
    const own = outdate();
    keepInAddress(state);
    const result = await call<Answer>("answer", questionOf(state)).catch((error: Error) => error);
    if (own !== latest) return;
    answered = own;
    if (result instanceof Error) return showFailure(result);
    const [before, { name = owner } = {}] = [owner, result.preset];
    [answer, owner] = [result, name];
    if (before && name && before !== name) {
      keptInputs.set(before, state.inputs);
      sessionStorage.setItem("inputs", JSON.stringify([...keptInputs]));
      const inputs = keptInputs.get(name) ?? {};
      if (Object.keys({ ...state.inputs, ...inputs }).length > 0) return change({ inputs });
    }
    showAnswer(answer, JSON.stringify(workOf(state)));
    showControls(state, catalog, answer);
  };
  /** A file may have changed a moment ago, and what differs from a base is not watched at all. */
  const settle = async () => {
    await catchUp();
    if (workOf(state).base) outdate();
    while (answered !== latest) await ask();
  };
  const setSeeds = (seeds: string[]) => {
    if (`${seeds}` === `${state.seeds}`) return;
    state = { ...state, seeds };
    showSeeds(seeds);
  };
  const change: Change = (changes, pause = 0) => {
    state = { ...state, ...changes };
    if (changes.seeds) byId("lost").replaceChildren();
    const standsAlone = catalog.presets.some(({ name, needsContext }) => name === state.preset && !needsContext);
    if (state.suggested) setSeeds(standsAlone ? [] : state.seeds.length > 0 ? state.seeds : catalog.start.seeds);
    showTab(state.tab);
    showControls(state, catalog, answer);
    outdate();
    timer = setTimeout(ask, pause);
  };

  const readCatalog = async () => {
    const before = catalog;
    catalog = await call<Catalog>("catalog");
    const seeds = state.seeds.map((seed) => ({ seed, now: followed(seed, before, catalog) }));
    const lost = seeds.flatMap(({ seed, now }) => (now.length === 0 ? seed : []));
    if (lost.length > 0) byId("lost").textContent = `The task ${lost.join(", ")} is no longer there. Choose another.`;
    setSeeds(seeds.flatMap(({ now }) => now));
    if (seeds.some(({ seed, now }) => seed !== now[0])) change({});
    showCatalog(catalog, state);
    showControls(state, catalog, answer);
  };
  const follow = async () => {
    try {
      const now = await call<string>("revision");
      if (now === revision) return;
      revision = now;
      outdate();
      // The lists of a large tree take longer than the prompt, and so come after it, unless they say what its seed is.
      const hasTask = catalog.tasks.some(({ seed }) => state.seeds.includes(seed));
      for (const step of hasTask ? [readCatalog, ask] : [ask, readCatalog]) await step();
    } catch (error) {
      revision = "";
      showFailure(error);
    }
  };
  let following = Promise.resolve();
  const catchUp = () => {
    following = following.then(follow);
    return following;
  };
  const poll = (): Promise<unknown> => catchUp().then(() => setTimeout(poll, POLL_MS));

  showCatalog(catalog, state);
  showChoices(state);
  listenToControls(() => ({ state, catalog }), change);
  listenToResult((tab) => change({ tab }), settle);
  byId("reply-text").addEventListener("input", () => change({}, TYPING));
  addEventListener("hashchange", () => location.reload());
  change({});
  setTimeout(poll, POLL_MS);
}

start().catch(showFailure);
