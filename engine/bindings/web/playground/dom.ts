// Every element is made here, and a string child is always a text node: authored text stays text.

type Attributes = Record<string, string | number>;
export type Child = Node | string;

function fill<T extends Element>(element: T, attributes: Attributes, children: Child[]): T {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

export function html<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  return fill(document.createElement(tag), attributes, children);
}

export function svg<Tag extends keyof SVGElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): SVGElementTagNameMap[Tag] {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function button(
  attributes: Attributes,
  onClick: () => void,
  ...children: Child[]
): HTMLButtonElement {
  const element = html("button", attributes, ...children);
  element.addEventListener("click", onClick);
  return element;
}

/** An element of `index.html`. */
export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

/** Gives a list these values, and keeps its selection if that is still among them. */
export function offer(select: HTMLSelectElement, values: string[], fallback?: string): void {
  const kept = [select.value, fallback].find((it) => values.includes(it ?? "")) ?? values[0] ?? "";
  select.replaceChildren(...values.map((value) => html("option", { value }, words(value))));
  select.value = kept;
}

/** A name from a pack, as it reads in a sentence. */
export function words(name: string): string {
  return name.replaceAll("_", " ");
}

export function signed(amount: number): string {
  return `${amount < 0 ? "−" : "+"}${Math.abs(amount).toFixed(2)}`;
}

export function clock(ms: number): string {
  const seconds = Math.floor(ms / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}
