//! `cif lsp`, over its standard input and output.

mod client;

use percent_encoding::percent_decode_str;
use serde_json::{Value, json};

use self::client::{Client, span};
use crate::checking::{run, workshop, write};

const BASE: &str = "my basé/deep/people.cif";
const BASE_TEXT: &str = "trait kind\ninfluence warmth = me.kind";
const MOD: &str = "feud/feud.cif";
/// Ends at the UTF-16 column 26, which is neither its length in bytes nor in characters.
const LEAD: &str = "phrase a { \"é😀你\" when me.";

fn with_mod(text: &str) -> Client {
    let mut client = Client::start(workshop());
    client.open(MOD, text);
    client
}

fn rename(client: &mut Client, at: (&str, u32, u32), name: &str) -> Result<Value, String> {
    client.ask_at("rename", at, json!({ "newName": name }))
}

#[test]
fn diagnostics_are_those_of_lint() {
    let text = "trait odd\ninfluence a { +1 when me.kind > 2 }";
    let mut client = with_mod(text);
    write(&client.folder, MOD, text);
    let printed = run(&client.folder, &["lint", "feud", "--json"]).1;
    let linted: Vec<Value> = printed.lines().filter_map(|line| line.parse().ok()).collect();
    let codes: Vec<_> = linted.iter().map(|it| it["code"].as_str().unwrap()).collect();
    assert!(codes.len() > 1);
    assert_eq!(client.findings(&client.uri(MOD), &codes)[0]["range"], span(0, 6, 9));
}

#[test]
fn a_slip_after_wide_characters_is_placed_and_fixed() {
    let mut client = with_mod(&format!("// é\r\n{LEAD}knid > 0 }}\r\n"));
    let uri = client.uri(MOD);
    assert_eq!(client.findings(&uri, &["unknown-name"])[0]["range"], span(1, 26, 30));
    let asked = json!({ "range": span(1, 0, 0), "context": { "diagnostics": [] } });
    let fixes = client.ask_at("codeAction", (MOD, 0, 0), asked).unwrap();
    assert_eq!(
        fixes[0]["edit"]["changes"][&uri],
        json!([{ "range": span(1, 26, 30), "newText": "kind" }])
    );
    let edit = client.edit(MOD, span(1, 26, 30), "kind");
    client.send([edit]);
    client.findings(&uri, &["unused"]);
}

#[test]
fn an_accent_typed_apart_from_its_letter_counts_as_the_editor_counts_it() {
    let mut client = with_mod(
        "trait e\u{301}, \u{1112}\u{1161}\u{11AB}, odd\ninfluence e\u{301}e\u{301} = me.é + me.od",
    );
    assert_eq!(client.findings(&client.uri(MOD), &["unknown-name"])[0]["range"], span(1, 27, 29));
    let edit = client.edit(MOD, span(1, 27, 29), "한");
    client.send([edit]);
    for (column, declared) in [(20, span(0, 6, 8)), (27, span(0, 10, 13))] {
        let edits = rename(&mut client, (MOD, 1, column), "a\u{301}").unwrap();
        assert_eq!(edits["changes"][client.uri(MOD)][0]["range"], declared);
    }
}

#[test]
fn a_mod_is_checked_against_its_base_as_edited_and_as_saved() {
    let mut client = with_mod("extend influence warmth { you.kind }");
    let uri = client.uri(MOD);
    client.findings(&uri, &[]);
    client.open(BASE, &BASE_TEXT.replace("kind", "mild"));
    client.findings(&uri, &["unknown-name"]);
    client.tell("textDocument/didClose", json!({ "textDocument": { "uri": client.uri(BASE) } }));
    client.findings(&uri, &[]);
    write(&client.folder, BASE, "trait kind\ninfluence warmth = me.");
    client.tell("workspace/didChangeWatchedFiles", json!({ "changes": [] }));
    client.findings(&client.uri(BASE), &["syntax"]);
    client.unread.clear();
    client.tell("textDocument/didClose", json!({ "textDocument": { "uri": uri } }));
    client.findings(&client.uri(BASE), &[]);
}

#[test]
fn queued_keystrokes_are_not_checked_one_by_one() {
    let mut client = with_mod("influence a = me.");
    let keystrokes: Vec<_> = (0..300).map(|_| client.edit(MOD, span(0, 17, 17), "x")).collect();
    let last = client.edit(MOD, span(0, 14, 999), "me");
    client.send(keystrokes.into_iter().chain([last]));
    client.findings(&client.uri(MOD), &["wrong-type"]);
    assert!(client.unread.len() < 30, "{} checks", client.unread.len());
}

#[test]
fn a_file_that_does_not_parse_still_has_completion_hover_definitions_and_an_outline() {
    let mut client = with_mod(&format!("{LEAD}kind > me.ki\n"));
    let item = &client.ask_at("completion", (MOD, 0, 38), json!({})).unwrap()["items"][0];
    assert_eq!(item["textEdit"], json!({ "range": span(0, 36, 38), "newText": "kind" }));
    let hover = client.ask_at("hover", (MOD, 0, 27), json!({})).unwrap();
    assert!(hover["contents"]["value"].as_str().unwrap().contains("a number in -1..1"));
    assert_eq!(hover["range"], span(0, 26, 30));
    let declared = client.ask_at("definition", (MOD, 0, 27), json!({})).unwrap();
    assert_eq!(declared, json!({ "uri": client.uri(BASE), "range": span(0, 6, 10) }));
    assert_eq!(client.ask_at("documentSymbol", (MOD, 0, 0), json!({})).unwrap()[0]["name"], "a");
    assert_eq!(client.ask_at("formatting", (MOD, 0, 0), format_options()), Ok(Value::Null));
}

#[test]
fn a_comment_in_a_hover_stays_text() {
    let mut client = with_mod("/// `a < b` ![c](d) <b>\ntrait odd");
    let hover = client.ask_at("hover", (MOD, 1, 7), json!({})).unwrap();
    assert!(hover["contents"]["value"].as_str().unwrap().ends_with(r"`a < b` !\[c](d) \<b>"));
}

#[test]
fn references_and_renaming_reach_a_mod_that_is_not_open() {
    let mut client = Client::start(workshop());
    write(&client.folder, "other/pack.toml", "[pack]\nname = \"base\"");
    write(&client.folder, "other/people.cif", BASE_TEXT);
    client.open(BASE, BASE_TEXT);
    let uses = client.ask_at(
        "references",
        (BASE, 0, 7),
        json!({ "context": { "includeDeclaration": false } }),
    );
    let [base, feud] = [BASE, MOD].map(|path| client.uri(path));
    assert_eq!(
        uses.unwrap(),
        json!([{ "uri": feud, "range": span(0, 38, 42) }, { "uri": base, "range": span(1, 22, 26) }])
    );
    let edit = |range| json!({ "range": range, "newText": "généreux" });
    assert_eq!(
        rename(&mut client, (BASE, 1, 23), "généreux").unwrap()["changes"],
        json!({ base: [edit(span(0, 6, 10)), edit(span(1, 22, 26))], feud: [edit(span(0, 38, 42))] })
    );
    let lit = client.ask_at("documentHighlight", (BASE, 0, 7), json!({})).unwrap();
    assert_eq!(lit, json!([{ "range": span(0, 6, 10) }, { "range": span(1, 22, 26) }]));
    let found = client.ask("workspace/symbol", json!({ "query": "WARM" })).unwrap();
    assert_eq!(found[0]["location"]["range"], span(1, 10, 16));
}

#[test]
fn a_rename_that_would_do_harm_is_refused() {
    let text = "trait odd\nconstant limit = 1\ncondition a = any x here (x.odd > limit and x is not player)\n\
                condition b = me.culture == you.culture\ninfluence c = day + limit";
    let mut client = with_mod(text);
    for ((line, column), name, cause) in [
        ((0, 7), "kind", "declared twice"),
        ((0, 7), "two words", "not a name"),
        ((1, 10), "when", "cannot be used"),
        ((1, 10), "day", "means something else"),
        ((2, 18), "limit", "cannot be used"),
        ((3, 18), "people", "built in"),
        ((3, 2), "test", "no declared name"),
    ] {
        let refusal = rename(&mut client, (MOD, line, column), name).unwrap_err();
        assert!(refusal.contains(cause), "{name}: {refusal}");
    }
    client.open(MOD, "trait odd\ninfluence a { odd odd }");
    assert!(rename(&mut client, (MOD, 0, 7), "even").unwrap_err().contains("feud.cif:2:15"));
}

#[test]
fn a_shipped_pack_can_be_read_but_not_changed() {
    let mut client = Client::start(workshop());
    write(
        &client.folder,
        "feud/pack.toml",
        "[pack]\nname = \"feud\"\n[dependencies]\nbannerlord = \"*\"",
    );
    client.open(MOD, "influence own = friendly(me, you)");
    let declared = client.ask_at("definition", (MOD, 0, 17), json!({})).unwrap();
    let path = percent_decode_str(declared["uri"].as_str().unwrap()).decode_utf8().unwrap();
    let text =
        std::fs::read_to_string(&path[if cfg!(windows) { "file:///" } else { "file://" }.len()..])
            .unwrap();
    let line = text.lines().nth(declared["range"]["start"]["line"].as_u64().unwrap() as usize);
    assert!(line.unwrap().starts_with("feeling friendly"));
    assert!(rename(&mut client, (MOD, 0, 17), "liking").unwrap_err().contains("shipped"));
}

fn format_options() -> Value {
    json!({ "options": { "tabSize": 4, "insertSpaces": true } })
}

#[test]
fn formatting_replaces_only_the_lines_that_change() {
    let mut client = with_mod("tag a\r\ntag   é\r\ntag c\r\n");
    let edits = client.ask_at("formatting", (MOD, 0, 0), format_options()).unwrap();
    let range = json!({ "start": span(1, 0, 0)["start"], "end": span(2, 0, 0)["end"] });
    assert_eq!(edits, json!([{ "range": range, "newText": "tag é\r\n" }]));
}

#[test]
fn files_that_are_new_or_outside_any_pack_are_checked() {
    let mut client = Client::start(workshop());
    let (new, loose) = (client.uri("feud/new/a.cif"), client.uri("loose.cif"));
    for (uri, code) in
        [(&*new, "wrong-type"), (&loose, "unknown-name"), ("untitled:Untitled-1", "unknown-name")]
    {
        client.open_uri(uri, "condition a = me.kind");
        client.findings(uri, &[code]);
    }
    write(&client.folder, "feud/pack.toml", "[pack");
    client.tell("workspace/didChangeWatchedFiles", json!({ "changes": [] }));
    client.findings(&client.uri("feud/pack.toml"), &["manifest"]);
}

#[cfg(unix)]
#[test]
fn a_file_opened_through_a_link_keeps_its_address() {
    let mut client = Client::start(workshop());
    std::os::unix::fs::symlink("my basé", client.folder.path().join("link")).unwrap();
    client.open("link/deep/people.cif", BASE_TEXT);
    client.open(MOD, "influence a = me.kind");
    let declared = client.ask_at("definition", (MOD, 0, 18), json!({})).unwrap();
    assert_eq!(declared["uri"], client.uri("link/deep/people.cif"));
}

#[test]
fn odd_messages_are_refused_and_the_session_goes_on_to_its_end() {
    let mut client = with_mod("trait odd");
    assert!(client.ask("textDocument/unheardOf", json!({})).is_err());
    assert!(client.ask("textDocument/hover", json!({})).is_err());
    assert!(client.ask_at("completion", ("closed.cif", 0, 0), json!({})).is_err());
    client.tell("textDocument/didChange", json!(5));
    assert_eq!(
        client.ask_at("definition", (MOD, u32::MAX, 99), json!({})).unwrap()["range"],
        span(0, 6, 9)
    );
    assert_eq!(client.ask("shutdown", Value::Null), Ok(Value::Null));
    client.tell("exit", Value::Null);
    assert!(client.server.wait().unwrap().success());
}
