// The right side: the prompt, the tabs, and what went wrong.
import type { Answer, Remark } from "../protocol.js";
import { byId, element, refill } from "./dom.js";

const tabs = () => [...document.querySelectorAll<HTMLElement>("[role=tab]")];
const panelOf = (tab: Element) => `${tab.getAttribute("aria-controls")}`;

/** The last good one. Under an error it stays, dimmed and not to be copied, for as long as the work is the same. */
let shown: Answer["prompt"];
let shownWork = "";

export function showTab(name: string): void {
  for (const tab of tabs()) {
    const isChosen = panelOf(tab) === name;
    Object.assign(tab, { ariaSelected: `${isChosen}`, tabIndex: isChosen ? 0 : -1 });
    byId(panelOf(tab)).hidden = !isChosen;
  }
}

function showState(state: "waiting" | "failed" | "ready"): void {
  const main = document.querySelector("main") as HTMLElement;
  main.ariaBusy = `${state === "waiting"}`;
  main.classList.toggle("stale", state === "failed");
  byId("copied").textContent = state === "waiting" ? "Working…" : "";
  for (const id of ["copy-prompt", "copy-command"])
    byId(id).disabled = state === "failed" || (state === "ready" && !shown);
}

function showVerdicts({ prompt, reply }: Pick<Answer, "prompt" | "reply">): void {
  for (const [id, verdict] of Object.entries({ "request-result": prompt?.request, "reply-result": reply }))
    Object.assign(byId(id), { textContent: verdict?.text ?? "", className: verdict?.ok === false ? "wrong" : "" });
  byId("reply-verdict").textContent = reply?.ok === undefined ? "Not checked" : reply.ok ? "Valid" : "Not valid";
}

export function showWaiting(): void {
  showState("waiting");
  showVerdicts({});
}

export function showAlerts(messages: readonly string[]): void {
  refill(byId("alerts"), messages, () => messages.map((message) => element("pre", {}, message)));
  showState(messages.length > 0 ? "failed" : "ready");
}

/** Puts in the server's markup. For the same work, it keeps what was open, what had the focus, and each side's scrolling. */
function replaceView(markup: string, isSameWork: boolean): void {
  const view = byId("prompt");
  const open = [...view.querySelectorAll("details")].map(({ id, open: isOpen }) => [id, isOpen] as const);
  const scrolled = [...view.children].map(({ scrollTop }) => scrollTop);
  const focused = view.contains(document.activeElement) ? document.activeElement?.id : undefined;
  view.innerHTML = markup;
  if (!isSameWork) return;
  for (const [id, isOpen] of open) document.getElementById(id)?.toggleAttribute("open", isOpen);
  for (const [place, side] of [...view.children].entries()) side.scrollTop = scrolled[place] ?? 0;
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

function showPrompt(prompt: Answer["prompt"], work: string, hint: string): void {
  if (prompt?.body !== shown?.body) replaceView(prompt?.body ?? "", work === shownWork);
  if (!prompt) byId("head").replaceChildren(element("p", { className: "hint" }, hint));
  else if (prompt.head !== shown?.head) byId("head").innerHTML = prompt.head;
  [shown, shownWork] = [prompt, work];
  byId("copy-command").title = prompt?.command.slice(0, 500) ?? "";
}

function traceOf({ ok, text }: Remark): Node {
  return ok ? element("div", { innerHTML: text }) : element("pre", { className: "wrong" }, text);
}

/** `work` tells one piece of work from another. */
export function showAnswer(answer: Answer, work: string): void {
  const { errors, warnings, prompt, trace } = answer;
  const hint = errors.length > 0 ? "" : "Choose a spec or a task, ask a question, or paste a diff.";
  if (prompt || errors.length === 0 || work !== shownWork) showPrompt(prompt, work, hint);
  refill(byId("warnings"), warnings, () => warnings.map((message) => element("li", {}, message)));
  if (trace) refill(byId("trace-result"), trace, () => [traceOf(trace)]);
  showVerdicts(answer);
  showAlerts(errors);
}

async function copy(what: "prompt" | "command", settle: () => Promise<void>): Promise<void> {
  await settle();
  if (byId(`copy-${what}`).disabled) return;
  const said = await navigator.clipboard.writeText((what === "prompt" ? shown?.text : shown?.command) ?? "").then(
    () => "Copied",
    () => "The browser refused to copy",
  );
  byId("copied").textContent = said;
  setTimeout(() => byId("copied").textContent === said && byId("copied").replaceChildren(), 2000);
}

/** `settle` ends once the page shows the answer to all that is chosen. */
export function listenToResult(chooseTab: (name: string) => void, settle: () => Promise<void>): void {
  for (const what of ["prompt", "command"] as const)
    byId(`copy-${what}`).addEventListener("click", () => copy(what, settle));
  for (const [place, tab] of tabs().entries()) {
    tab.addEventListener("click", () => chooseTab(panelOf(tab)));
    tab.addEventListener("keydown", ({ key }) => {
      const step = key === "ArrowRight" ? 1 : key === "ArrowLeft" ? -1 : 0;
      const next = step === 0 ? undefined : tabs().at((place + step) % tabs().length);
      next?.focus();
      next?.click();
    });
  }
  // In the frozen page these are plain links. Here the address holds the choices.
  document.addEventListener("click", (event) => {
    const link = (event.target as Element).closest("a");
    const mark = link && document.getElementById(link.hash.slice(1));
    if (!mark) return;
    event.preventDefault();
    if (byId("prompt").hidden) chooseTab("prompt");
    document.querySelector(".chosen")?.classList.remove("chosen");
    mark.classList.add("chosen");
    mark.scrollIntoView();
  });
}
