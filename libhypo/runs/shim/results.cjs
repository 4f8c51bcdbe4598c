// Reports each test of jest, mocha and vitest, as a line of JSON in the folder HYPO_RESULTS.
// Every Node that a run starts loads this. In one of those runners, it adds a reporter to the arguments.
"use strict";
const { appendFileSync, existsSync, readFileSync, readdirSync, realpathSync, statSync } = require("fs");
const path = require("path");

const state = (globalThis[Symbol.for("git-hypo")] ??= {});
const { stringify } = JSON;

// Only the outermost runner reports. One that a test starts finds no folder.
// The report is begun at once, so that a run which a test ends is known to have run nothing to its end.
function claim(runner) {
  state.folder ??= process.env.HYPO_RESULTS || "";
  delete process.env.HYPO_RESULTS;
  write(runner, []);
}

function write(runner, rows) {
  const lines = rows.map((row) => stringify(row) + "\n").join("");
  if (state.folder && existsSync(state.folder)) {
    appendFileSync(path.join(state.folder, `${runner}-${process.pid}.jsonl`), lines);
  }
}

const relative = (file) => path.relative(process.cwd(), file || "");
const describe = (error) => String(error?.stack || error?.message || error || "");

function processJestResults(results) {
  const rows = [];
  for (const file of results.testResults) {
    if (file.testExecError) rows.push([relative(file.testFilePath), "unstarted", describe(file.testExecError)]);
    for (const test of file.testResults) {
      const name = `${relative(file.testFilePath)}::${[...test.ancestorTitles, test.title].join(" › ")}`;
      const passed = test.invocations > 1 ? "retried" : "passed";
      const detail = test.failureMessages[0] || test.retryReasons?.[0] || "";
      rows.push([name, { passed, failed: "failed" }[test.status] || "skipped", detail]);
    }
  }
  write("jest", rows);
  return results;
}

const has = (option) => process.argv.some((word) => word === option || word.startsWith(option + "="));

// Whether the project's settings have a key that an option of ours would override.
function isSet(key) {
  const named = process.argv.slice(2).map((word) => word.replace(/^--config=/, ""));
  const files = [...readdirSync("."), ...named].filter((name) => /^package\.json$|(jest|vite|config)[^/]*\.(json|[cm]?[jt]s)$/.test(name));
  return files.some((file) => existsSync(file) && statSync(file).isFile() && key.test(readFileSync(file, "utf8")));
}

function addedArguments(runner) {
  if (runner === "mocha") return [`--require=${path.join(__dirname, "mocha-reporter.cjs")}`];
  const isNoRun = ["--version", "--help", "--clearCache", "--showConfig", "--init"].some(has);
  if (isNoRun || ["bench", "init"].includes(process.argv[2])) return [];
  if (runner === "jest") {
    return has("--testResultsProcessor") || isSet(/\btestResultsProcessor\b/) ? [] : [`--testResultsProcessor=${__filename}`];
  }
  const ours = `--reporter=${path.join(__dirname, "vitest-reporter.mjs")}`;
  return has("--reporter") ? [ours] : isSet(/\breporters\b/) ? [] : ["--reporter=default", ours];
}

function join() {
  const script = process.argv[1] || "";
  if (state.hasJoined || !process.env.HYPO_RESULTS || !/jest|mocha|vitest/.test(script) || !existsSync(script)) return;
  const runner = /\/node_modules\/(jest|mocha|vitest)(?:-cli)?\/(?:bin\/)?_?\1(?:\.[cm]?js)?$/.exec(realpathSync(script))?.[1];
  const words = runner ? addedArguments(runner) : [];
  state.hasJoined = true;
  if (words.length && runner !== "mocha") claim(runner); // mocha may yet start itself anew
  process.argv.splice(process.argv.includes("--") ? process.argv.indexOf("--") : process.argv.length, 0, ...words);
  // jest reads its arguments at once, and may then run the tests in this process.
  if (runner === "jest") setImmediate(() => (process.argv = process.argv.filter((word) => !words.includes(word))));
}

module.exports = Object.assign(processJestResults, { claim, describe, relative, write });
join();
