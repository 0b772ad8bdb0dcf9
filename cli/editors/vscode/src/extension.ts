import { commands, type ExtensionContext, window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

let client: LanguageClient | undefined;

export async function activate(context: ExtensionContext): Promise<void> {
  context.subscriptions.push(
    commands.registerCommand("cif.restart", restart),
    workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("cif.path")) await restart();
    }),
  );
  await restart();
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) await client.dispose();
}

async function restart(): Promise<void> {
  await deactivate();
  const command = workspace.getConfiguration("cif").get<string>("path") || "cif";
  const documentSelector = [
    { language: "cif", scheme: "file" },
    { language: "cif", scheme: "untitled" },
  ];
  client = new LanguageClient("cif", "cif", { command, args: ["lsp"] }, { documentSelector });
  try {
    await client.start();
  } catch {
    void offerSettings(command);
  }
}

async function offerSettings(command: string): Promise<void> {
  const message = `Cannot run "${command} lsp". Install cif, or set cif.path to where it is.`;
  if (await window.showErrorMessage(message, "Open settings")) {
    await commands.executeCommand("workbench.action.openSettings", "cif.path");
  }
}
