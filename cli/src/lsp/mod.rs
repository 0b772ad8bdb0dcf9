//! The language server: takes messages in turn, and checks packs once the typing pauses.

mod answers;
mod diagnostics;
mod document;
mod locations;
mod references;
mod workspace;

use std::collections::VecDeque;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{self as told, Notification as _};
use lsp_types::request::{self as asked, Request as _};
use serde_json::{Value, json};

use self::diagnostics::Published;
use self::workspace::Workspace;
use crate::failure::{Failure, Result};
use crate::output::remark;

/// The least and the most time without a change before a check. The slower checks are, the
/// longer it is, so that they keep out of the way of completion.
const PAUSE: (Duration, Duration) = (Duration::from_millis(50), Duration::from_millis(500));

/// The result of a request, or why there is none, in words for the author.
type Answer<T> = std::result::Result<Option<T>, String>;

struct Server {
    connection: Connection,
    workspace: Workspace,
    published: Published,
    /// When to check, if anything has changed.
    due: Option<Instant>,
    pause: Duration,
    is_shut_down: bool,
}

pub fn serve() -> Result {
    let (connection, threads) = Connection::stdio();
    let refuse = |cause| Failure::Data(format!("the editor did not start a session: {cause}"));
    let (id, client) = connection.initialize_start().map_err(refuse)?;
    let about = json!({ "name": "cif", "version": env!("CARGO_PKG_VERSION") });
    let offer = json!({ "capabilities": capabilities(), "serverInfo": about });
    connection.initialize_finish(id, offer).map_err(refuse)?;

    // The connection hands over one message at a time, and we need to see what is queued.
    let ((forward, inbox), incoming) = (mpsc::channel(), connection.receiver.clone());
    std::thread::spawn(move || incoming.iter().try_for_each(|message| forward.send(message).ok()));
    let (workspace, published) = (Workspace::new(&client), Published::default());
    let mut server =
        Server { connection, workspace, published, due: None, pause: PAUSE.0, is_shut_down: false };
    if client["capabilities"]["workspace"]["didChangeWatchedFiles"]["dynamicRegistration"] == true {
        server.send(watch_files())?;
    }
    server.run(&inbox)?;
    drop(server);
    Ok(threads.join()?)
}

fn capabilities() -> Value {
    use lsp_types::{CodeActionKind, TextDocumentSyncKind};
    json!({
        "textDocumentSync": { "openClose": true, "change": TextDocumentSyncKind::INCREMENTAL, "save": true },
        "completionProvider": { "triggerCharacters": [".", "["] },
        "hoverProvider": true,
        "definitionProvider": true,
        "referencesProvider": true,
        "documentHighlightProvider": true,
        "renameProvider": { "prepareProvider": true },
        "documentSymbolProvider": true,
        "workspaceSymbolProvider": true,
        "documentFormattingProvider": true,
        "codeActionProvider": { "codeActionKinds": [CodeActionKind::QUICKFIX] },
        "workspace": { "workspaceFolders": { "supported": true, "changeNotifications": true } },
    })
}

fn watch_files() -> Request {
    let watchers = [json!({ "globPattern": "**/{pack.toml,*.cif,*.CIF,*.po,*.cifpack}" })];
    let method = told::DidChangeWatchedFiles::METHOD;
    let watch =
        json!({ "id": "packs", "method": method, "registerOptions": { "watchers": watchers } });
    Request::new(
        0.into(),
        asked::RegisterCapability::METHOD.into(),
        json!({ "registrations": [watch] }),
    )
}

impl Server {
    fn run(&mut self, inbox: &Receiver<Message>) -> Result {
        let mut queue = VecDeque::new();
        loop {
            queue.extend(inbox.try_iter());
            let patience =
                self.due.map_or(Duration::MAX, |due| due.saturating_duration_since(Instant::now()));
            match queue.pop_front().map_or_else(|| inbox.recv_timeout(patience), Ok) {
                Err(RecvTimeoutError::Timeout) => self.publish()?,
                Err(RecvTimeoutError::Disconnected) => return Ok(()),
                Ok(Message::Request(request)) => {
                    let response = self.respond(request, &queue);
                    self.send(response)?;
                }
                Ok(Message::Notification(it))
                    if it.method == told::Exit::METHOD && !self.is_shut_down =>
                {
                    return Err(Failure::Data("the editor left without shutting down".into()));
                }
                Ok(Message::Notification(notification)) => {
                    self.notice(notification)
                        .unwrap_or_else(|cause| remark(format_args!("ignored a message: {cause}")));
                }
                Ok(Message::Response(_)) => {}
            }
        }
    }

    fn send(&self, message: impl Into<Message>) -> Result {
        self.connection.sender.send(message.into()).map_err(|_| Failure::ClosedPipe)
    }

    fn publish(&mut self) -> Result {
        let start = Instant::now();
        for changed in self.published.update(&mut self.workspace) {
            self.send(Notification::new(told::PublishDiagnostics::METHOD.into(), changed))?;
        }
        (self.due, self.pause) = (None, start.elapsed().clamp(PAUSE.0, PAUSE.1));
        Ok(())
    }

    fn notice(&mut self, Notification { method, params }: Notification) -> serde_json::Result<()> {
        use serde_json::from_value;
        match method.as_str() {
            told::DidOpenTextDocument::METHOD => self.workspace.open(from_value(params)?),
            told::DidChangeTextDocument::METHOD => self.workspace.change(from_value(params)?),
            told::DidCloseTextDocument::METHOD => self.workspace.close(from_value(params)?),
            told::DidChangeWorkspaceFolders::METHOD => {
                self.workspace.change_folders(from_value(params)?)
            }
            told::DidSaveTextDocument::METHOD | told::DidChangeWatchedFiles::METHOD => {}
            _ => return Ok(()),
        }
        self.due = Some(Instant::now() + self.pause);
        Ok(())
    }

    fn respond(&mut self, request: Request, queue: &VecDeque<Message>) -> Response {
        let id = json!(request.id);
        let cancels = |message: &Message| matches!(message, Message::Notification(it) if it.method == told::Cancel::METHOD && it.params["id"] == id);
        if self.is_shut_down {
            return refusal(request, ErrorCode::InvalidRequest, "the server has shut down");
        }
        if queue.iter().any(cancels) {
            return refusal(request, ErrorCode::RequestCanceled, "cancelled");
        }
        let workspace = &mut self.workspace;
        macro_rules! answer {
            ($($kind:ident => $handler:expr,)*) => {
                match request.method.as_str() {
                    $(asked::$kind::METHOD => answer::<asked::$kind, _>(request, |it| $handler(workspace, it)),)*
                    asked::Shutdown::METHOD => {
                        (self.is_shut_down, self.due) = (true, None);
                        Response::new_ok(request.id, ())
                    }
                    _ => refusal(request, ErrorCode::MethodNotFound, "the server does not offer this"),
                }
            };
        }
        answer! {
            Completion => answers::completion,
            HoverRequest => answers::hover,
            DocumentSymbolRequest => answers::document_symbols,
            WorkspaceSymbolRequest => answers::workspace_symbols,
            Formatting => answers::formatting,
            CodeActionRequest => diagnostics::quick_fixes,
            GotoDefinition => references::definition,
            References => references::references,
            DocumentHighlightRequest => references::highlights,
            PrepareRenameRequest => references::prepare_rename,
            Rename => references::rename,
        }
    }
}

fn answer<R: asked::Request<Result = Option<T>>, T: serde::Serialize>(
    mut request: Request,
    handler: impl FnOnce(R::Params) -> Answer<T>,
) -> Response {
    match serde_json::from_value(request.params.take()).map(handler) {
        Ok(Ok(result)) => Response::new_ok(request.id, result),
        Ok(Err(cause)) => refusal(request, ErrorCode::RequestFailed, cause),
        Err(cause) => refusal(request, ErrorCode::InvalidParams, cause),
    }
}

fn refusal(request: Request, code: ErrorCode, cause: impl ToString) -> Response {
    Response::new_err(request.id, code as i32, cause.to_string())
}
