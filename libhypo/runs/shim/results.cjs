// Reports each test of jest, mocha and vitest, as a line of JSON in the folder HYPO_RESULTS.
// Every Node that a run starts loads this. In one of those runners, it adds itself to the arguments.
"use strict";
const fs = require("fs");
const path = require("path");

const state = (globalThis[Symbol.for("git-hypo")] ??= {});

// Only the outermost runner reports. One that a test starts finds no folder.
function claim() {
  state.folder ??= process.env.HYPO_RESULTS || "";
  delete process.env.HYPO_RESULTS;
}

function write(runner, rows) {
  const lines = rows.map((row) => JSON.stringify(row) + "\n").join("");
  if (state.folder && fs.existsSync(state.folder)) {
    fs.appendFileSync(path.join(state.folder, `${runner}-${process.pid}.jsonl`), lines);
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

function join() {
  const script = process.argv[1] || "";
  const runner = /[\\/](?:node_modules[\\/].*|bin)[\\/]_?(jest|mocha|vitest)(?:\.[cm]?js)?$/.exec(script)?.[1];
  if (!runner || !process.env.HYPO_RESULTS || state.hasJoined) return;
  state.hasJoined = true;
  const has = (option) => process.argv.some((word) => word === option || word.startsWith(option + "="));
  const words = [];
  if (runner === "mocha") {
    words.push(`--require=${path.join(__dirname, "mocha-reporter.cjs")}`);
  } else if (runner === "jest" && !has("--testResultsProcessor")) {
    claim();
    words.push(`--testResultsProcessor=${__filename}`);
  } else if (runner === "vitest" && !["bench", "list", "init"].includes(process.argv[2])) {
    claim();
    words.push(...(has("--reporter") ? [] : ["--reporter=default"]));
    words.push(`--reporter=${path.join(__dirname, "vitest-reporter.mjs")}`);
  }
  process.argv.splice(process.argv.includes("--") ? process.argv.indexOf("--") : process.argv.length, 0, ...words);
}

module.exports = processJestResults;
Object.assign(module.exports, { claim, describe, relative, write });
join();
