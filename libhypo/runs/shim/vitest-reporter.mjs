// The reporter that results.cjs gives to vitest.
import { createRequire } from "node:module";

const { write, describe } = createRequire(import.meta.url)("./results.cjs");

function* rowsOf(task, above) {
  const name = above ? `${above} > ${task.name}` : task.name;
  const { state, errors = [], hooks = {}, retryCount } = task.result ?? {};
  if (task.tasks) {
    if (errors.length) yield [name, "unstarted", describe(errors[0])];
    for (const inner of task.tasks) yield* rowsOf(inner, name);
  } else if (state === "fail") {
    const isInBody = errors.length > 1 || hooks.afterEach !== "run";
    yield [name, hooks.beforeEach === "run" ? "unstarted" : isInBody ? "failed" : "teardown", describe(errors[0])];
  } else {
    yield [name, state !== "pass" ? "skipped" : retryCount ? "retried" : "passed", describe(errors[0])];
  }
}

export default class {
  // Vitest 3 calls both, earlier versions only the first, and later ones only the second.
  onFinished(files = [], errors = []) {
    const unhandled = errors.map((error) => ["unhandled error", "failed", describe(error)]);
    if (!this.hasWritten) write("vitest", [...files.flatMap((file) => [...rowsOf(file, "")]), ...unhandled]);
    this.hasWritten = true;
  }

  onTestRunEnd(modules, errors) {
    this.onFinished(modules.map((module) => module.task), errors);
  }
}
