// Colours for `.cif`.

import {
  HighlightStyle,
  indentUnit,
  StreamLanguage,
  type StringStream,
  syntaxHighlighting,
} from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { tags } from "@lezer/highlight";

/** Sticky, so that they see the whole line and match only where the stream stands. */
const TOKENS = Object.entries({
  comment: /\/\/.*/y,
  string: /"(\\.|[^"\\])*"?/y,
  labelName: /\[[^\]]*\]?/y,
  // The words that open a declaration, which stands at the margin.
  heading:
    /^\p{L}[\p{L}\d_ ,]*?(?= (in|for|rolled|on|after|every|when|renamed)\b|\s*([{(=:"/]|$))/uy,
  propertyName: /(?<=\p{L}\.)\p{L}[\p{L}\d_]*/uy,
  atom: /(me|you|player|here|initiator|receiver|about|intent|outcome|this|rumor)\b(?! \{)/y,
  // These words, and whichever word opens a clause and is followed by more than an operator.
  keyword:
    /(when|if|then|else|and|or|not|is|for|each|other|any|all|count|was|believe[ds]|in|on|by)\b|(?<=^\s+)\p{L}+(?= [\p{L}{"]| -?\d)(?! (when|for)\b)/uy,
  number: /(\d+(\.\d+)?(ms|[smhd])?|true|false|nobody|nowhere)\b/y,
  name: /[\p{L}\d_]+/uy,
});

function token(stream: StringStream): string | null {
  for (const [tag, pattern] of TOKENS) {
    pattern.lastIndex = stream.pos;
    if (pattern.test(stream.string) && pattern.lastIndex > stream.pos) {
      stream.pos = pattern.lastIndex;
      return tag;
    }
  }
  stream.next();
  return null;
}

export const cif: Extension = [
  StreamLanguage.define({ token, languageData: { commentTokens: { line: "//" } } }),
  indentUnit.of("    "),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.comment, color: "#9a8e7e", fontStyle: "italic" },
      { tag: tags.string, color: "#b5d38b" },
      { tag: tags.labelName, color: "#d7a3d9" },
      { tag: tags.heading, color: "#f0b556", fontWeight: "600" },
      { tag: tags.keyword, color: "#ef9474" },
      { tag: tags.number, color: "#8cc7e0" },
      { tag: tags.atom, color: "#7fd0c0" },
    ]),
  ),
];
