// The global fixture that results.cjs gives to mocha. It listens to the runner, whichever reporter prints.
"use strict";
const { claim, describe, relative, write } = require("./results.cjs");

exports.mochaGlobalSetup = function () {
  claim();
  const add = (state) => (test, error) =>
    write("mocha", [[`${relative(test.file)}::${test.fullTitle()}`, state, describe(error)]]);
  this.on("pass", add("passed")).on("pending", add("skipped")).on("retry", add("retried")).on("fail", add("failed"));
};
