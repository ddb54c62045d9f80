// Starts `a8kit lsp` and `a8kit dap`. All that is known about BASIC is in those, and none is here.

const fs = require("fs");
const path = require("path");
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

const LANGUAGE = "atari-basic";
const NAME = /[A-Za-z_]\w*\$?/;
const IS_WINDOWS = process.platform === "win32";
const NO_PROGRAM = "Open an Atari BASIC program that has been saved to a file, or give a main in a8kit.toml.";

let client, projectFiles;

function setting(name) {
  return vscode.workspace.getConfiguration("a8kit").get(name);
}

function a8kitCommand() {
  const folders = vscode.workspace.workspaceFolders ?? [];
  const script = IS_WINDOWS ? ["Scripts", "a8kit.exe"] : ["bin", "a8kit"];
  const local = folders.map((folder) => path.join(folder.uri.fsPath, ".venv", ...script));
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
  const synchronize = { fileEvents: projectFiles };
  client = new LanguageClient("a8kit", "Atari BASIC", server, { documentSelector, synchronize });
  try {
    await client.start();
    claimSources();
  } catch {
    const message = `Cannot start ${server.command}. Install a8kit, or set a8kit.path to where it is.`;
    vscode.window.showErrorMessage(message, "Open Settings").then((choice) => {
      if (choice) vscode.commands.executeCommand("workbench.action.openSettings", "a8kit.path");
    });
  }
}

/** The server's answer about a file or a folder: the `program` to run, and whether it `isSource`. */
async function aboutProgram(uri) {
  const asking = client?.sendRequest("a8kit/program", { uri: String(uri) });
  return (await Promise.resolve(asking).catch(() => undefined)) ?? {};
}

/** A project's source is BASIC even if its name ends in .txt. */
async function claimSource(document) {
  if (document.languageId !== "plaintext" || document.uri.scheme !== "file") return;
  const { isSource } = await aboutProgram(document.uri);
  if (isSource) await vscode.languages.setTextDocumentLanguage(document, LANGUAGE);
}

function claimSources() {
  for (const document of vscode.workspace.textDocuments) claimSource(document);
}

/** The program that the file in the editor is part of, or else the project's main one. */
async function programToRun() {
  const document = vscode.window.activeTextEditor?.document;
  const isBasic = document?.languageId === LANGUAGE;
  if (isBasic && document.isUntitled) return undefined;
  const uri = document?.uri.scheme === "file" ? document.uri : vscode.workspace.workspaceFolders?.[0]?.uri;
  const { program } = uri ? await aboutProgram(uri) : {};
  return program ?? (isBasic ? document.fileName : undefined);
}

/** Save the program in the editor, and run a8kit on it in a terminal. No shell sees its name. */
async function runOnProgram(verb, furtherArguments) {
  // The program may include other files that are being edited.
  await vscode.workspace.saveAll(false);
  const program = await programToRun();
  if (!program) {
    vscode.window.showErrorMessage(NO_PROGRAM);
    return;
  }
  const file = path.parse(program);
  const words = [verb, program, ...dialectArguments(), ...furtherArguments(file)];
  const options = { cwd: file.dir, env: environment() };
  const execution = new vscode.ProcessExecution(a8kitCommand(), words, options);
  const scope = vscode.workspace.getWorkspaceFolder(vscode.Uri.file(program)) ?? vscode.TaskScope.Workspace;
  const name = `${verb} ${file.base}`;
  const task = new vscode.Task({ type: "a8kit" }, scope, name, "a8kit", execution);
  // Where there is no display, the game is played in the terminal, which then needs the keys.
  task.presentationOptions = { focus: verb === "play", clear: true };
  await vscode.tasks.executeTask(task);
}

/** With no launch.json, F5 debugs the program that Play would start. */
async function resolveDebugConfiguration(_folder, configuration) {
  const program = configuration.program ?? (await programToRun());
  if (IS_WINDOWS || !program) {
    const needsWsl = "Debugging needs the emulator, and so WSL: reopen this folder in WSL.";
    vscode.window.showErrorMessage(IS_WINDOWS ? needsWsl : NO_PROGRAM);
    return undefined;
  }
  return {
    type: "a8kit",
    request: "launch",
    name: "Debug this program",
    program,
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
  projectFiles = vscode.workspace.createFileSystemWatcher("**/a8kit.toml");
  context.subscriptions.push(
    projectFiles,
    vscode.workspace.onDidOpenTextDocument(claimSource),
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
  const projects = await vscode.workspace.findFiles("**/a8kit.toml", undefined, 1);
  vscode.commands.executeCommand("setContext", "a8kit.hasProject", projects.length > 0);
}

module.exports = { activate, deactivate: stopServer };
