// One call of an audit: its prompt, and the verdicts that can be taken from its reply.

import { type DataMap, sumOf } from "../../core/base/data.js";
import { withDefaults } from "../../core/contracts/with-defaults.js";
import type { RecordedVerdict } from "../../core/generated/audit.js";
import { sourcesOf } from "../../engine/code/source-files.js";
import type { Evidence, Verdict } from "../../engine/links/result.js";
import { recordedEvidence, wordsHashOf } from "../../engine/links/verdicts.js";
import { maskSecrets } from "../../engine/privacy/secrets.js";
import { maskQuotes } from "../../engine/privacy/shown-text.js";
import { contextOfCall } from "../../engine/queries/audit/call-context.js";
import { type AuditItem, inquiriesOn } from "../../engine/queries/audit/plan.js";
import type { Requirement } from "../../engine/requirements/read-requirements.js";
import type { Snapshot } from "../../engine/tree/snapshot.js";
import { termsOf } from "../../engine/words/terms.js";
import { askForJson } from "../model/ask-for-json.js";
import { citationChecker, rootPathsOf } from "../model/cited-places.js";
import type { Ask } from "../model/model-ranker.js";
import type { PromptOptions, Workspace } from "../workspace.js";

export const VERDICTS = { preset: "default.audit", key: "verdicts", work: "audit" };

/** The budget of a call, and what each further requirement adds. */
const TOKENS = { first: 8500, further: 1000 };
const MOST_WORDS = 8;

interface Answer {
  readonly id: string;
  readonly demands: string;
  readonly does: string;
  readonly verdict: Verdict;
  readonly evidence: readonly Evidence[];
  readonly search: readonly string[];
}

export interface Judgement {
  readonly inquiry: AuditItem;
  readonly entry: RecordedVerdict;
  /** What to look for, if it is unknown. */
  readonly search: readonly string[];
}

export async function promptOfCall(
  snapshot: Snapshot,
  call: readonly AuditItem[],
  options: PromptOptions,
  isSecond = false,
) {
  const requirements = call.map(({ requirement: { id, spec, block } }) => ({
    id: maskSecrets(id, snapshot.settings).text,
    file: spec.file,
    line: block.start + 1,
  }));
  const context = withDefaults(await contextOfCall(snapshot, call));
  const own = sumOf(context.items[0]?.sections ?? [], ({ approx_tokens }) => approx_tokens);
  const maxTokens = options.maxTokens ?? Math.max(TOKENS.first + TOKENS.further * (call.length - 1), 2 * own);
  const inputs = { ...(options.inputs as DataMap), requirements, second_look: isSecond };
  return { context, prompt: { ...options, inputs, maxTokens } };
}

const plainId = (id: string) =>
  id
    .normalize("NFKC")
    .replace(/[\s*`"]+/g, "")
    .toLowerCase();

export function judgeWith(workspace: Workspace, snapshot: Snapshot, options: PromptOptions, ask: Ask) {
  const paths = rootPathsOf(workspace.config.root);
  const sources = new Map(sourcesOf(snapshot).sources.map((source) => [source.file, source]));
  return async (call: readonly AuditItem[], isSecond = false): Promise<Judgement[]> => {
    const { context, prompt } = await promptOfCall(snapshot, call, options, isSecond);
    const { bundle, value } = await askForJson<{ verdicts: Answer[] }>(workspace, context, prompt, ask, VERDICTS);
    const check = citationChecker(bundle, paths);
    // A record is committed, so it is masked whatever the policy is.
    const shown = call.flatMap(({ requirement, places }) => [requirement.spec, ...places.map(({ source }) => source)]);
    const masked = (text: string) => maskQuotes(text, shown, snapshot.settings);
    return call.map((inquiry) => {
      const { id, spec } = inquiry.requirement;
      const answers = value.verdicts.filter((each) => plainId(each.id) === plainId(masked(id)));
      // Of two answers, the worse one counts.
      const answer =
        ["broken", "unknown"].flatMap((worse) => answers.filter(({ verdict }) => verdict === worse))[0] ?? answers[0];
      const { verdict = "unknown", demands = "", does = "The reply left it out.", search = [] } = answer ?? {};
      const claims = verdict === "met" || verdict === "broken";
      const cited = (claims ? (answer?.evidence ?? []) : []).map(check);
      const ofCode = cited.flatMap(({ place }) => {
        const source = sources.get(place.file);
        return source && /[\p{L}\p{N}]/u.test(place.quote) ? { source, place } : [];
      });
      const fault =
        cited.find((each) => each.fault)?.fault ?? (claims && ofCode.length === 0 && "it quotes no line of code");
      const entry = {
        file: spec.file,
        id: masked(id),
        words: wordsHashOf(inquiry.requirement),
        verdict: fault ? "unknown" : verdict,
        demands: masked(demands),
        does: masked(fault ? `The model said "${verdict}" with no true evidence (${fault}): ${does}` : does),
        evidence: (fault ? [] : ofCode).map(({ source, place }) =>
          recordedEvidence(source, { ...place, quote: masked(place.quote) }),
        ),
      };
      return { inquiry, entry, search: entry.verdict === "unknown" ? search.slice(0, MOST_WORDS) : [] };
    });
  };
}

/** For each unknown that asked for words, the code that has them and was not shown, and then the best of what was. */
export function secondLooks(snapshot: Snapshot, judgements: readonly Judgement[]): AuditItem[] {
  const asking = new Map(
    judgements.flatMap((each) => (each.search.length > 0 ? [[each.inquiry.requirement, each]] : [])),
  );
  if (asking.size === 0) return [];
  const wordsFor = (requirement: Requirement) => asking.get(requirement)?.search.join("\n") ?? "";
  return inquiriesOn(snapshot, [...asking.keys()], { wordsFor }).flatMap(({ requirement, places }) => {
    const { inquiry, search } = asking.get(requirement) as Judgement;
    const terms = new Set(search.flatMap(termsOf));
    const found = places.filter(({ passages }) =>
      passages.some(({ body }) => termsOf(body).some((term) => terms.has(term))),
    );
    return found.length > 0 ? { requirement, places: [...found, ...inquiry.places.slice(0, 3)] } : [];
  });
}
