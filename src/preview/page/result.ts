// The right side: the prompt, the tabs, and what went wrong.
import type { Answer, Verdict } from "../protocol.js";
import { byId, element, refill } from "./dom.js";

const tabs = () => [...document.querySelectorAll<HTMLElement>("[role=tab]")];
const panelOf = (tab: Element) => `${tab.getAttribute("aria-controls")}`;

/** The last good one, which stays under an error. */
let shown: Answer["prompt"];

export function showTab(name: string): void {
  for (const tab of tabs()) {
    const isChosen = panelOf(tab) === name;
    Object.assign(tab, { ariaSelected: `${isChosen}`, tabIndex: isChosen ? 0 : -1 });
    byId(panelOf(tab)).hidden = !isChosen;
  }
}

export function showAlerts(messages: readonly string[]): void {
  refill(byId("alerts"), messages, () => messages.map((message) => element("pre", {}, message)));
  document.querySelector("main")?.classList.toggle("stale", messages.length > 0);
}

/** Puts in the server's markup, and keeps what was open, what had the focus, and how far each side was scrolled. */
function replaceView(markup: string): void {
  const view = byId("prompt");
  const open = [...view.querySelectorAll("details")].map(({ id, open: isOpen }) => [id, isOpen] as const);
  const scrolled = [...view.children].map(({ scrollTop }) => scrollTop);
  const focused = view.contains(document.activeElement) ? document.activeElement?.id : undefined;
  view.innerHTML = markup;
  for (const [id, isOpen] of open) document.getElementById(id)?.toggleAttribute("open", isOpen);
  for (const [place, side] of [...view.children].entries()) side.scrollTop = scrolled[place] ?? 0;
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

function showVerdict(id: string, verdict: Verdict | undefined): void {
  if (verdict) Object.assign(byId(id), { textContent: verdict.text, className: verdict.ok ? "" : "wrong" });
}

export function showAnswer({ errors, warnings, prompt }: Answer): void {
  showAlerts(errors);
  const [summary, list] = byId("warnings").children;
  byId("warnings").hidden = warnings.length === 0;
  summary?.replaceChildren(`${warnings.length > 1 ? `${warnings.length} notes` : "Note"}: ${warnings[0]}`);
  list?.replaceChildren(warnings.join("\n"));
  if (!prompt && errors.length > 0) return;

  if (prompt?.body !== shown?.body) replaceView(prompt?.body ?? "");
  if (!prompt)
    byId("head").replaceChildren(
      element("p", { className: "hint" }, "Choose a spec or a task, ask a question, or paste a diff."),
    );
  else if (prompt.head !== shown?.head) byId("head").innerHTML = prompt.head;
  shown = prompt;
  for (const id of ["copy-prompt", "copy-command"]) byId(id).disabled = !prompt;
  byId("copy-command").title = prompt?.command.slice(0, 500) ?? "";
  showVerdict("request-result", prompt ? prompt.request : { ok: true, text: "" });
  showVerdict("reply-result", prompt ? prompt.reply : { ok: true, text: "" });
  byId("reply-verdict").textContent = prompt?.reply ? (prompt.reply.ok ? "Valid" : "Not valid") : "Not checked";
}

async function copy(what: "prompt" | "command"): Promise<void> {
  const said = await navigator.clipboard.writeText((what === "prompt" ? shown?.text : shown?.command) ?? "").then(
    () => "Copied",
    () => "The browser refused to copy",
  );
  byId("copied").textContent = said;
  setTimeout(() => byId("copied").replaceChildren(), 2000);
}

export function listenToResult(chooseTab: (name: string) => void): void {
  for (const what of ["prompt", "command"] as const) byId(`copy-${what}`).addEventListener("click", () => copy(what));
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
