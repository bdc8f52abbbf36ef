import { lazily } from "../../core/base/data.js";
import { isPlaceholder, looksRandom } from "./randomness.js";
import type { Span } from "./span.js";

/**
 * Each vendor's token, by the start that its maker gave it for this purpose. Any text may touch one, so none asks for a
 * word's boundary unless its start is also the end of common words.
 */
const FORMS: Readonly<Record<string, readonly [start: string, rest: string]>> = {
  GITHUB_TOKEN: ["gh[pousr]_|github_pat_", "[A-Za-z0-9_]{35,254}[A-Za-z0-9]"],
  GITLAB_TOKEN: ["gl(?:pat|dt|rt|ptt|cbt|ft|oas|soat|agent)-", "[\\w-]{20,300}(?:\\.\\w{2}\\.\\w{9})?"],
  NPM_TOKEN: ["npm_", "[A-Za-z0-9]{36,255}"],
  PYPI_TOKEN: ["pypi-AgE", "[\\w-]{50,1000}"],
  DOCKER_TOKEN: ["dckr_[po]at_", "[\\w-]{27,255}"],
  AWS_ACCESS_KEY: ["AKIA|ASIA|ABIA|ACCA|A3T[A-Z0-9]|AGPA|AIDA|AROA|AIPA|ANPA|ANVA", "[A-Z0-9]{16}(?![A-Z0-9]{8})"],
  GOOGLE_KEY: ["AIza|GOCSPX-|ya29\\.", "[\\w-]{28,2000}"],
  DIGITALOCEAN_TOKEN: ["do[opr]_v1_", "[a-f0-9]{64}"],
  VAULT_TOKEN: ["hv[sb]\\.", "[\\w-]{24,500}"],
  ANTHROPIC_KEY: ["sk-ant-", "[a-z]{2,8}\\d\\d-[\\w-]{32,255}"],
  OPENAI_KEY: [
    "sk-",
    "(?:(?:proj|svcacct|admin|or-v1)-[\\w-]{32,255}|(?<![a-z]sk-)[A-Za-z0-9]{32,255}|[A-Za-z0-9]{48})",
  ],
  HUGGING_FACE_TOKEN: ["hf_", "[A-Za-z0-9]{34,255}"],
  AI_SERVICE_KEY: ["gsk_|xai-|pplx-|r8_", "[A-Za-z0-9]{37,255}"],
  STRIPE_KEY: ["[sr]k_(?:live|test)_|whsec_", "[A-Za-z0-9]{20,255}"],
  SQUARE_TOKEN: ["sq0(?:atp|csp)-", "[\\w-]{22,60}"],
  SHOPIFY_TOKEN: ["shp(?:pa|ca|at|ss)_", "[A-Za-z0-9]{32,64}"],
  SLACK_TOKEN: ["xox[abeoprs]-|xapp-", "\\d[A-Za-z0-9-]{18,255}"],
  SLACK_WEBHOOK: ["hooks\\.slack\\.com/", "(?:services|workflows|triggers)/[A-Za-z0-9/]{30,255}"],
  DISCORD_WEBHOOK: ["/api/webhooks/", "\\d{17,20}/[\\w-]{60,100}"],
  SENDGRID_KEY: ["SG\\.", "[\\w-]{20,24}\\.[\\w-]{39,50}"],
  LINEAR_KEY: ["lin_api_", "\\w{32,128}"],
  NOTION_TOKEN: ["ntn_", "[A-Za-z0-9]{40,60}"],
  ATLASSIAN_TOKEN: ["ATATT3", "[\\w=-]{100,300}"],
  SERVICE_TOKEN: ["sbp_|sb_secret_|figd_|glsa_|sntry[su]_|PMAK-|dp\\.pt\\.|pscale_tkn_|nfp_", "[\\w-]{30,300}"],
  ONE_PASSWORD_TOKEN: ["ops_ey", "[A-Za-z0-9+/=_-]{100,2000}"],
  AGE_KEY: ["AGE-SECRET-KEY-1", "[A-Z0-9]{58}"],
  JSON_WEB_TOKEN: ["eyJ", "[\\w-]{10,2000}\\.eyJ[\\w-]{10,8000}\\.[\\w-]{20,2000}"],
};

/** These starts also stand in names and in encoded data, so more must speak for a token. */
const COMMON_START = /^(?:ASIA|hf_|npm_|sk-(?!ant)|hv.\.|gsk_|xai-|r8_|sbp_|nfp_)/;
const IN_ENCODED_DATA = /[A-Za-z0-9+/]{40}$/;

const anyStart = lazily(
  () =>
    new RegExp(
      Object.values(FORMS)
        .map(([start]) => start)
        .join("|"),
      "g",
    ),
);
const forms = lazily(() =>
  Object.entries(FORMS).map(([kind, [start, rest]]) => ({ kind, pattern: new RegExp(`(?:${start})(${rest})`, "y") })),
);

function tokenAt(text: string, start: number): Span | undefined {
  for (const { kind, pattern } of forms()) {
    pattern.lastIndex = start;
    const [whole, rest = ""] = pattern.exec(text) ?? [];
    if (whole === undefined) continue;
    const isChance = /^[A-Za-z0-9]{6}/.test(whole) && IN_ENCODED_DATA.test(text.slice(Math.max(start - 40, 0), start));
    const hasFewCapitals = rest.replace(/[^A-Z]/g, "").length < rest.length / 5;
    const isName = COMMON_START.test(whole) && (hasFewCapitals || /^ASIA[A-Z]+$/.test(whole)) && !looksRandom(rest);
    return isPlaceholder(rest) || isChance || isName ? undefined : { start, end: start + whole.length, kind };
  }
  return undefined;
}

export function vendorTokensIn(text: string): Span[] {
  const spans: Span[] = [];
  for (const { index } of text.matchAll(anyStart())) {
    const span = index < (spans.at(-1)?.end ?? 0) ? undefined : tokenAt(text, index);
    if (span) spans.push(span);
  }
  return spans;
}
