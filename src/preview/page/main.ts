import type { Answer, Catalog, Question } from "../protocol.js";
import { keepInAddress, type State, stateFrom } from "./address.js";
import { type Change, listenToControls, showCatalog, showChoices, showControls, TYPING } from "./controls.js";
import { byId } from "./dom.js";
import { listenToResult, showAlerts, showAnswer, showTab } from "./result.js";

const POLL_MS = 200;
const GONE = 'The server is gone. Run "iori-prompt preview" on the same port, and this page goes on.';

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

function questionOf({
  work,
  seeds,
  query,
  terms,
  diff,
  base,
  code,
  preset,
  language,
  budget,
  inputs,
  tab,
  provider,
  model,
}: State): Question {
  return {
    seeds: work === "seeds" ? seeds : [],
    query: work === "query" ? query : "",
    diff: work === "diff" && !base.trim() ? diff : "",
    base: work === "diff" ? base.trim() : "",
    ...{ terms: terms.trim(), code, preset, language, budget: budget.trim(), inputs },
    request: tab === "request" ? { provider, model } : undefined,
    reply: tab === "reply" ? byId("reply-text").value : undefined,
  };
}

async function start(): Promise<void> {
  let revision = await call<string>("revision");
  let catalog = await call<Catalog>("catalog");
  let state = stateFrom(location.hash, catalog.start);
  let answer: Answer | undefined;
  let [latest, timer] = [0, 0];

  const ask = async () => {
    const own = ++latest;
    keepInAddress(state);
    const result = await call<Answer>("answer", questionOf(state)).catch((error: Error) => error);
    // A slow answer never replaces a newer one.
    if (own !== latest) return;
    if (result instanceof Error) return showFailure(result);
    answer = result;
    showAnswer(answer);
    showControls(state, catalog, answer);
  };
  const change: Change = (changes, pause = 0) => {
    state = { ...state, ...changes };
    showTab(state.tab);
    showControls(state, catalog, answer);
    clearTimeout(timer);
    timer = setTimeout(ask, pause);
  };

  const poll = async () => {
    try {
      const now = await call<string>("revision");
      if (now === revision) return;
      revision = now;
      // The prompt comes first: the lists of a large tree take longer.
      await ask();
      catalog = await call<Catalog>("catalog");
      showCatalog(catalog);
      showControls(state, catalog, answer);
    } catch (error) {
      revision = "";
      showFailure(error);
    } finally {
      setTimeout(poll, POLL_MS);
    }
  };

  showCatalog(catalog);
  showChoices(state);
  listenToControls(() => state, change);
  listenToResult((tab) => change({ tab }));
  byId("reply-text").addEventListener("input", () => change({}, TYPING));
  addEventListener("hashchange", () => location.reload());
  change({});
  setTimeout(poll, POLL_MS);
}

start().catch(showFailure);
