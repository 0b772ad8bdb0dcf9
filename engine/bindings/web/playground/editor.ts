// The editor: one file at a time, each with its own undo history, and the compiler's findings.

import { indentWithTab } from "@codemirror/commands";
import { lintGutter, type Diagnostic as Mark, setDiagnostics } from "@codemirror/lint";
import { EditorState, type Text } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import { type Diagnostic, format } from "cif-engine";
import { basicSetup } from "codemirror";
import { button, byId, html } from "./dom.ts";
import { cif } from "./language.ts";
import { FIRST_FILE, ORIGINALS, type Workspace } from "./workspace.ts";

const MAX_LISTED = 100;

export class Editor {
  #path = FIRST_FILE;
  #diagnostics: Diagnostic[] = [];
  readonly #states = new Map<string, EditorState>();
  readonly #files = byId<HTMLSelectElement>("file");
  readonly #view: EditorView;
  readonly #workspace: Workspace;
  readonly #onEdit: () => void;

  constructor(workspace: Workspace, onEdit: () => void) {
    this.#workspace = workspace;
    this.#onEdit = onEdit;
    this.#view = new EditorView({ state: this.#newState(), parent: byId("editor") });
    this.#listFiles();
    this.#files.addEventListener("change", () => this.open(this.#files.value));
    byId("format").addEventListener("click", () =>
      this.#replace(format(this.#view.state.sliceDoc())),
    );
    byId("revert").addEventListener("click", () => this.#replace(ORIGINALS.get(this.#path) ?? ""));
  }

  open(path: string, line?: number | null): void {
    if (!this.#workspace.files.has(path)) return;
    this.#states.set(this.#path, this.#view.state);
    this.#path = path;
    this.#files.value = path;
    this.#view.setState(this.#states.get(path) ?? this.#newState());
    this.#mark();
    if (!line) return;
    const anchor = offset(this.#view.state.doc, line, 1);
    this.#view.dispatch({
      selection: { anchor },
      effects: EditorView.scrollIntoView(anchor, { y: "center" }),
    });
    this.#view.focus();
  }

  /** The findings for the files as they are now. */
  report(diagnostics: Diagnostic[]): void {
    this.#diagnostics = diagnostics;
    this.#mark();
    byId("problems").replaceChildren(
      ...diagnostics
        .slice(0, MAX_LISTED)
        .map(({ severity, file, line, ...rest }) =>
          button(
            { class: severity },
            () => this.open(file ?? "", line),
            html("small", {}, file ? `${severity} in ${file}:${line}` : severity),
            wording(rest),
          ),
        ),
    );
  }

  #newState(): EditorState {
    const onUpdate = EditorView.updateListener.of(({ docChanged, state }) => {
      if (!docChanged) return;
      this.#diagnostics = [];
      this.#workspace.write(this.#path, state.sliceDoc());
      this.#listFiles();
      this.#onEdit();
    });
    return EditorState.create({
      doc: this.#workspace.files.get(this.#path),
      extensions: [
        basicSetup,
        keymap.of([indentWithTab]),
        cif,
        lintGutter(),
        EditorView.lineWrapping,
        EditorView.darkTheme.of(true),
        EditorView.contentAttributes.of({ "aria-label": this.#path }),
        onUpdate,
      ],
    });
  }

  #listFiles(): void {
    const option = (path: string): HTMLElement =>
      html("option", { value: path }, this.#workspace.isEdited(path) ? `${path} (edited)` : path);
    this.#files.replaceChildren(...[...this.#workspace.files.keys()].map(option));
    this.#files.value = this.#path;
  }

  #replace(insert: string): void {
    this.#view.dispatch({ changes: { from: 0, to: this.#view.state.doc.length, insert } });
  }

  #mark(): void {
    const { state } = this.#view;
    const own = this.#diagnostics.filter(({ file }) => file === this.#path);
    this.#view.dispatch(
      setDiagnostics(
        state,
        own.map((it) => markOf(it, state.doc)),
      ),
    );
  }
}

function markOf(diagnostic: Diagnostic, text: Text): Mark {
  const { severity, line, column, end_line, end_column, replacement: insert } = diagnostic;
  const apply = (view: EditorView, from: number, to: number): void =>
    view.dispatch({ changes: { from, to, insert: insert ?? "" } });
  return {
    from: offset(text, line ?? 1, column ?? 1),
    to: offset(text, end_line ?? 1, end_column ?? 1),
    severity: severity === "note" ? "info" : severity,
    message: wording(diagnostic),
    actions: insert === null ? [] : [{ name: "Mend", apply }],
  };
}

function wording({ message, help }: Pick<Diagnostic, "message" | "help">): string {
  return help ? `${message}; ${help}` : message;
}

/** The compiler's columns count code points, and the editor's offsets UTF-16 units. */
function offset(text: Text, line: number, column: number): number {
  const found = text.line(Math.min(line, text.lines));
  return found.from + [...found.text].slice(0, column - 1).join("").length;
}
