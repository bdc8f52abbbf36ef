export const byId = <Kind extends HTMLElement = HTMLInputElement>(id: string) => document.getElementById(id) as Kind;

/** An element whose children are nodes or plain text, so that no text can become markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: readonly (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const sources = new WeakMap<Element, string>();

/** Fills an element anew only where what it is made from has changed, so that typing and focus are not disturbed. */
export function refill(holder: Element, source: unknown, make: () => readonly Node[]): void {
  const key = JSON.stringify(source);
  if (sources.get(holder) === key) return;
  sources.set(holder, key);
  const children = document.createDocumentFragment();
  for (const child of make()) children.append(child);
  holder.replaceChildren(children);
}

/** Sets the options of a list, each a value and its label. The chosen value is there even if nothing offers it now. */
export function offer(
  select: HTMLSelectElement,
  options: readonly (readonly [string, string])[],
  chosen: string,
): void {
  const all = options.some(([value]) => value === chosen) ? options : [...options, [chosen, chosen] as const];
  refill(select, all, () => all.map(([value, label]) => element("option", { value }, label)));
  select.value = chosen;
}
