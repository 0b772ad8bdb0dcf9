// Who feels what for whom. Each half of a line is the feeling of the person at its end.

import type { Fact, World } from "cif-engine";
import type { Person } from "./cast.ts";
import { svg, words } from "./dom.ts";
import { face } from "./face.ts";

type Node = Person & { x: number; y: number };

const RADIUS = 122;
/** Feelings fainter than this share of their range are not drawn. */
const FAINT = 0.1;

export function drawGraph(
  panel: HTMLElement,
  world: World,
  cast: Person[],
  fact: Fact | undefined,
): void {
  const nodes = cast.map((person, index): Node => {
    const angle = (2 * Math.PI * (index + 0.5)) / cast.length;
    return { ...person, x: RADIUS * Math.sin(angle), y: -RADIUS * Math.cos(angle) };
  });
  const tiesOf = (from: Node): SVGElement[] =>
    nodes.flatMap((to) =>
      fact && to !== from
        ? tie(from, to, fact, Number(world.get(fact.name, [from.id, to.id])))
        : [],
    );
  panel.replaceChildren(
    svg(
      "svg",
      { viewBox: "-165 -160 330 320", role: "img", "aria-label": "The relationship graph" },
      ...nodes.flatMap(tiesOf),
      ...nodes.map(portrait),
    ),
  );
}

function tie(from: Node, to: Node, fact: Fact, value: number): SVGElement[] {
  const strength =
    Math.abs(value) / (fact.kind === "relation" ? 1 : Math.max(fact.max, -fact.min, 1));
  if (strength < FAINT) return [];
  const line = svg(
    "line",
    {
      class: value > 0 ? "tie warm" : "tie cold",
      x1: from.x,
      y1: from.y,
      x2: (from.x + to.x) / 2,
      y2: (from.y + to.y) / 2,
      "stroke-width": 0.4 + 5 * strength,
      opacity: Math.min(1, 0.1 + 1.6 * strength),
    },
    svg("title", {}, `${words(fact.name)}: ${from.name} toward ${to.name}, ${value}`),
  );
  return [line];
}

function portrait(node: Node): SVGElement {
  return svg(
    "g",
    { class: "node", transform: `translate(${node.x} ${node.y})` },
    svg("circle", { r: 18 }),
    svg("svg", { x: -15, y: -17, width: 30, height: 30 }, face(node, node.emotion)),
    svg("text", { y: node.y < 0 ? -23 : 30 }, node.name),
  );
}
