//! An editor's end of `cif lsp`.

use std::collections::VecDeque;
use std::io::{BufReader, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use lsp_server::{Message, Notification, Request, Response};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::checking::command;

const PATIENCE: Duration = Duration::from_secs(60);
const ESCAPED: &AsciiSet = &CONTROLS.add(b' ');

pub struct Client {
    pub folder: TempDir,
    pub server: Child,
    inbox: Receiver<Message>,
    /// Notifications and responses that have come, and that no test has asked for yet.
    pub unread: VecDeque<Message>,
    /// Counts requests, and versions of documents.
    count: i32,
}

impl Client {
    pub fn start(folder: TempDir) -> Self {
        let mut server = command(folder.path(), &["lsp"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (mut output, (sender, inbox)) =
            (BufReader::new(server.stdout.take().unwrap()), mpsc::channel());
        std::thread::spawn(move || {
            while let Ok(Some(message)) = Message::read(&mut output)
                && sender.send(message).is_ok()
            {}
        });
        let mut client = Self { folder, server, inbox, unread: VecDeque::new(), count: 0 };
        client.ask("initialize", json!({ "capabilities": {}, "rootUri": client.uri("") })).unwrap();
        client.tell("initialized", json!({}));
        client
    }

    pub fn uri(&self, path: &str) -> String {
        let path = self.folder.path().join(path).to_str().unwrap().replace('\\', "/");
        format!("file:///{}", utf8_percent_encode(path.trim_start_matches('/'), ESCAPED))
    }

    /// In one write, so that they queue up.
    pub fn send(&mut self, messages: impl IntoIterator<Item = Message>) {
        let mut bytes = Vec::new();
        messages.into_iter().for_each(|message| message.write(&mut bytes).unwrap());
        self.server.stdin.as_mut().unwrap().write_all(&bytes).unwrap();
    }

    pub fn tell(&mut self, method: &str, params: Value) {
        self.send([Notification::new(method.into(), params).into()]);
    }

    fn receive<T>(&mut self, wanted: impl Fn(&Message) -> Option<T>) -> T {
        loop {
            if let Some(index) = self.unread.iter().position(|message| wanted(message).is_some()) {
                return wanted(&self.unread.remove(index).unwrap()).unwrap();
            }
            let next = self.inbox.recv_timeout(PATIENCE);
            assert!(next.is_ok(), "it never came; there came only {:?}", self.unread);
            self.unread.extend(next);
        }
    }

    pub fn ask(&mut self, method: &str, params: Value) -> Result<Value, String> {
        self.count += 1;
        let asked = self.count.into();
        self.send([Request::new(self.count.into(), method.into(), params).into()]);
        self.receive(|message| match message {
            Message::Response(Response { id, response_result }) if *id == asked => {
                Some(response_result.clone().map_err(|error| error.message))
            }
            _ => None,
        })
    }

    /// Asks about a position, with what else the request needs in `more`.
    pub fn ask_at(
        &mut self,
        method: &str,
        (path, line, character): (&str, u32, u32),
        mut more: Value,
    ) -> Result<Value, String> {
        more["textDocument"] = json!({ "uri": self.uri(path) });
        more["position"] = json!({ "line": line, "character": character });
        self.ask(&format!("textDocument/{method}"), more)
    }

    pub fn open(&mut self, path: &str, text: &str) {
        self.open_uri(&self.uri(path), text);
    }

    pub fn open_uri(&mut self, uri: &str, text: &str) {
        let document = json!({ "uri": uri, "languageId": "cif", "version": 0, "text": text });
        self.tell("textDocument/didOpen", json!({ "textDocument": document }));
    }

    pub fn edit(&mut self, path: &str, range: Value, text: &str) -> Message {
        self.count += 1;
        let document = json!({ "uri": self.uri(path), "version": self.count });
        let params = json!({ "textDocument": document, "contentChanges": [{ "range": range, "text": text }] });
        Notification::new("textDocument/didChange".into(), params).into()
    }

    /// Waits until a file is said to have findings with these codes, and gives them.
    pub fn findings(&mut self, uri: &str, codes: &[&str]) -> Value {
        self.receive(|message| {
            let Message::Notification(Notification { params, .. }) = message else { return None };
            let found =
                params["diagnostics"].as_array()?.iter().map(|it| it["code"].as_str().unwrap());
            (params["uri"] == uri && found.eq(codes.iter().copied()))
                .then(|| params["diagnostics"].clone())
        })
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        drop(self.server.stdin.take());
        self.server.wait().unwrap();
    }
}

pub fn span(line: u32, start: u32, end: u32) -> Value {
    json!({ "start": { "line": line, "character": start }, "end": { "line": line, "character": end } })
}
