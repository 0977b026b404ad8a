// Starts `cuda-tidy --lsp` for CUDA and C++ files.
import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

let client: LanguageClient | undefined;

export async function deactivate(): Promise<void> {
  const running = client;
  client = undefined;
  if (running?.isRunning()) await running.dispose();
}

async function restart(): Promise<void> {
  await deactivate();
  const settings = vscode.workspace.getConfiguration("cuda-tidy");
  const command = settings.get("path", "cuda-tidy");
  const args = ["--lsp", ...settings.get<string[]>("arguments", [])];
  client = new LanguageClient(
    "cuda-tidy",
    { command, args },
    {
      documentSelector: ["cuda-cpp", "cpp"].map((language) => ({
        scheme: "file",
        language,
      })),
    },
  );
  try {
    await client.start();
  } catch (error) {
    void vscode.window.showErrorMessage(
      `Cannot run '${command}': ${String(error)}. Install cuda-tidy, or set cuda-tidy.path.`,
    );
  }
}

export async function activate(
  context: vscode.ExtensionContext,
): Promise<void> {
  const watcher = vscode.workspace.createFileSystemWatcher(
    "**/{.cuda-tidy,compile_commands.json,*.cu,*.cuh,*.h,*.hpp,*.cc,*.cpp}",
  );
  const changed = (): void =>
    void client?.sendNotification("workspace/didChangeWatchedFiles", {
      changes: [],
    });
  context.subscriptions.push(
    watcher,
    watcher.onDidCreate(changed),
    watcher.onDidChange(changed),
    watcher.onDidDelete(changed),
    vscode.commands.registerCommand("cuda-tidy.restart", restart),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("cuda-tidy")) await restart();
    }),
  );
  await restart();
}
