// Starts `a8kit lsp` and `a8kit dap`. All that is known about BASIC is in those, and none is here.

const fs = require("fs");
const path = require("path");
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

const LANGUAGE = "atari-basic";
const NAME = /[A-Za-z_]\w*\$?/;

let client;

function setting(name) {
  return vscode.workspace.getConfiguration("a8kit").get(name);
}

function a8kitCommand() {
  const folders = vscode.workspace.workspaceFolders ?? [];
  const local = folders.map((folder) => path.join(folder.uri.fsPath, ".venv", "bin", "a8kit"));
  return setting("path") || local.find((file) => fs.existsSync(file)) || "a8kit";
}

function dialectArguments() {
  return setting("dialect") ? ["--dialect", setting("dialect")] : [];
}

function environment() {
  return setting("turboBasic") ? { A8KIT_TURBO: setting("turboBasic") } : {};
}

async function stopServer() {
  const stopping = client;
  client = undefined;
  if (stopping?.isRunning()) await stopping.dispose();
}

async function startServer() {
  await stopServer();
  const server = { command: a8kitCommand(), args: ["lsp", ...dialectArguments()] };
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: LANGUAGE }));
  client = new LanguageClient("a8kit", "Atari BASIC", server, { documentSelector });
  try {
    await client.start();
  } catch {
    const message = `Cannot start ${server.command}. Install a8kit, or set a8kit.path to where it is.`;
    vscode.window.showErrorMessage(message, "Open Settings").then((choice) => {
      if (choice) vscode.commands.executeCommand("workbench.action.openSettings", "a8kit.path");
    });
  }
}

/** Save the program in the editor, and run a8kit on it in a terminal. No shell sees its name. */
async function runOnProgram(verb, furtherArguments) {
  const document = vscode.window.activeTextEditor?.document;
  if (document?.languageId !== LANGUAGE || document.isUntitled) {
    vscode.window.showErrorMessage("Open an Atari BASIC program that has been saved to a file.");
    return;
  }
  // The program may include other files that are being edited.
  await vscode.workspace.saveAll(false);
  const file = path.parse(document.fileName);
  const words = [verb, document.fileName, ...dialectArguments(), ...furtherArguments(file)];
  const options = { cwd: file.dir, env: environment() };
  const execution = new vscode.ProcessExecution(a8kitCommand(), words, options);
  const scope = vscode.workspace.getWorkspaceFolder(document.uri) ?? vscode.TaskScope.Workspace;
  const name = `${verb} ${file.base}`;
  const task = new vscode.Task({ type: "a8kit" }, scope, name, "a8kit", execution);
  // Where there is no display, the game is played in the terminal, which then needs the keys.
  task.presentationOptions = { focus: verb === "play", clear: true };
  await vscode.tasks.executeTask(task);
}

/** With no launch.json, F5 debugs the program in the editor. */
function resolveDebugConfiguration(_folder, configuration) {
  return {
    type: "a8kit",
    request: "launch",
    name: "Debug this program",
    program: "${file}",
    ...(setting("dialect") && { dialect: setting("dialect") }),
    ...configuration,
  };
}

function createDebugAdapterDescriptor(session) {
  const options = { cwd: session.workspaceFolder?.uri.fsPath, env: environment() };
  return new vscode.DebugAdapterExecutable(a8kitCommand(), ["dap"], options);
}

/** The range of the name at a position, as the server reads it: `FORI=ATOB` has I, A and B. */
async function nameAt(document, position) {
  const textDocument = { uri: String(document.uri) };
  const asking = client?.sendRequest("textDocument/documentHighlight", {
    textDocument,
    position: { line: position.line, character: position.character },
  });
  const mentions = await Promise.resolve(asking).catch(() => undefined);
  // The server doesn't have the listing that the debugger shows for a tokenized file.
  if (!Array.isArray(mentions)) return document.getWordRangeAtPosition(position, NAME);
  return mentions
    .map(({ range: { start, end } }) => new vscode.Range(start.line, start.character, end.line, end.character))
    .find((range) => range.contains(position));
}

/** What a hover evaluates while debugging. VS Code's own rule cuts at `$`, and not at `:` or `*`. */
async function provideEvaluatableExpression(document, position) {
  const range = await nameAt(document, position);
  const name = range && document.getText(range);
  if (!name || !/^[A-Za-z_]/.test(name)) return undefined;
  // A, A$ and A( are three variables.
  const after = document.lineAt(position.line).text.slice(range.end?.character);
  const isArray = !name.endsWith("$") && after.startsWith("(");
  return new vscode.EvaluatableExpression(range, isArray ? `${name}()` : name);
}

async function activate(context) {
  const diskBeside = (file) => ["-o", path.join(file.dir, `${file.name}.atr`)];
  context.subscriptions.push(
    vscode.commands.registerCommand("a8kit.play", () => runOnProgram("play", () => [])),
    vscode.commands.registerCommand("a8kit.build", () => runOnProgram("build", diskBeside)),
    vscode.commands.registerCommand("a8kit.restart", startServer),
    vscode.debug.registerDebugConfigurationProvider("a8kit", { resolveDebugConfiguration }),
    vscode.debug.registerDebugAdapterDescriptorFactory("a8kit", { createDebugAdapterDescriptor }),
    vscode.languages.registerEvaluatableExpressionProvider(LANGUAGE, { provideEvaluatableExpression }),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("a8kit")) startServer();
    }),
  );
  await startServer();
}

module.exports = { activate, deactivate: stopServer };
