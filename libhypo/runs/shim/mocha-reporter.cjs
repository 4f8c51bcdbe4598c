// The global fixture that results.cjs gives to mocha. It listens to the runner, whichever reporter prints.
"use strict";
const { claim, describe, relative, write } = require("./results.cjs");

process.argv = process.argv.filter((word) => word !== `--require=${__filename}`);

exports.mochaGlobalSetup = function () {
  const rows = [];
  const add = (state) => (test, error) =>
    rows.push([`${relative(test.file)}::${test.fullTitle()}`, state, describe(error)]);
  claim("mocha");
  this.on("pass", add("passed")).on("pending", add("skipped")).on("retry", add("retried")).on("fail", add("failed"));
  this.on("end", () => write("mocha", rows.splice(0)));
};
