// Portraits. Looks follow from a character's id, and the expression from an emotion.

import { svg } from "./dom.ts";

export interface Sitter {
  id: string;
  isWoman: boolean;
}

interface Expression {
  /** The left brow and the closed left eye. The right ones mirror them. */
  brow: string;
  eye: string | { radius: number; y: number };
  mouth: string;
  mouthFill?: string;
  cheeks?: string;
  tears?: string;
}

const INK = "#33221a";
const CALM: Expression = {
  brow: "M22 27.5q3.5-1.6 7-.4",
  eye: { radius: 1.9, y: 33 },
  mouth: "M28 43q4 1.8 8 0",
};
/** For an emotion that a mod adds. */
const STIRRED: Expression = { ...CALM, brow: "M22 26q3.5-3 7-1", mouth: "M30 43a2 2 0 1 0 0-.1" };
const EXPRESSIONS = new Map<string, Expression>(
  Object.entries({
    happiness: {
      brow: "M22 26.5q3.5-2.5 7 0",
      eye: "M23 34q2.8-4 5.6 0",
      mouth: "M25 40h14q-1 8-7 8t-7-8z",
      mouthFill: "#fff",
      cheeks: "#f2785c55",
    },
    pride: { brow: "M22 26q3-4 7-1.5", eye: "M23 31.5q2.8 2.5 5.6 0", mouth: "M27 42q7 3.5 12-3" },
    sadness: {
      brow: "M21.5 29.5l7.5-3.5",
      eye: { radius: 1.9, y: 34 },
      mouth: "M27 46q5-5.5 10 0",
      tears: "M23.5 36q-4 6 0 6.5q4-.5 0-6.5z",
    },
    fear: {
      brow: "M21.5 26.5q4 0 7.5-3.5",
      eye: { radius: 3.6, y: 32.5 },
      mouth: "M28 47q0-6.5 4-6.5t4 6.5z",
      mouthFill: INK,
      tears: "M45 21q-4 6 0 6.5q4-.5 0-6.5z",
    },
    rage: {
      brow: "M21.5 26l8.5 5",
      eye: { radius: 1.9, y: 34 },
      mouth: "M26 46.5q0-5.5 6-5.5t6 5.5z",
      mouthFill: "#fff",
      cheeks: "#e0301e66",
    },
    shame: {
      brow: "M22 30q4 0 7-2",
      eye: "M23 35q2.8 2 5.6-.5",
      mouth: "M28 45q2-2 4 0t4 0",
      cheeks: "#ec4f8899",
    },
  }),
);

const SKINS = ["#f6d3b3", "#ecbd94", "#dba575", "#c58a5a", "#f0c9a8"];
const HAIRS = ["#2e2019", "#5c3a21", "#93451f", "#cf9f4a", "#b9b3aa", "#43302b"];
const CLOTHES = ["#a8473c", "#3f7690", "#5d8250", "#84599a", "#c98f32", "#55638f", "#2f8479"];
const FRINGES = [
  "M15 31q-2-20 17-20t17 20q-3-9-7-12q-10 4-20 0q-4 3-7 12z",
  "M15 31q-2-20 17-20t17 20q-2-8-5-11q-7 0-12-3q-5 3-12 3q-3 3-5 11z",
  "M15 30q-1-19 17-19t17 19q-3-8-9-12q-9 5-21 4z",
];
const LONG_HAIR = "M14 30q0-19 18-19t18 19l3 25h-42z";
const BEARD = "M16 35q1 21 16 21t16-21q-4 14-16 15q-12-1-16-15z";

export function face({ id, isWoman }: Sitter, emotion: string | null): SVGSVGElement {
  const look = emotion === null ? CALM : (EXPRESSIONS.get(emotion) ?? STIRRED);
  const hair = pick(HAIRS, `${id} hair`);
  const frame = isWoman ? LONG_HAIR : pick([BEARD, ""], `${id} beard`);
  const head = svg("ellipse", {
    cx: 32,
    cy: 33,
    rx: 16.5,
    ry: 18.5,
    fill: pick(SKINS, `${id} skin`),
  });
  const framing = svg("path", { d: frame, fill: hair });
  return svg(
    "svg",
    { class: "face", viewBox: "4 8 56 60", "aria-hidden": "true" },
    svg("path", { d: "M8 68q0-17 24-17t24 17z", fill: pick(CLOTHES, `${id} cloth`) }),
    ...(isWoman ? [framing, head] : [head, framing]),
    svg("path", { d: pick(FRINGES, `${id} fringe`), fill: hair }),
    svg(
      "g",
      {
        fill: "none",
        stroke: INK,
        "stroke-width": 1.6,
        "stroke-linecap": "round",
        "stroke-linejoin": "round",
      },
      half(look, "translate(0)"),
      half(look, "matrix(-1 0 0 1 64 0)"),
      svg("path", { d: look.mouth, fill: look.mouthFill ?? "none" }),
    ),
    svg("path", { d: look.tears ?? "", fill: "#58b4f0" }),
  );
}

function half({ brow, eye, cheeks }: Expression, transform: string): SVGGElement {
  return svg(
    "g",
    { transform },
    svg("ellipse", { cx: 22, cy: 39.5, rx: 4, ry: 2.8, fill: cheeks ?? "none", stroke: "none" }),
    svg("path", { d: brow }),
    ...(typeof eye === "string"
      ? [svg("path", { d: eye })]
      : [
          svg("circle", { cx: 25.8, cy: eye.y, r: eye.radius, fill: "#fff", "stroke-width": 0.7 }),
          svg("circle", { cx: 25.8, cy: eye.y, r: 1.7, fill: INK, stroke: "none" }),
        ]),
  );
}

function pick(options: string[], key: string): string {
  let hash = 0;
  for (let index = 0; index < key.length; index++)
    hash = (hash * 31 + key.charCodeAt(index)) % 65521;
  return options[hash % options.length] ?? "";
}
