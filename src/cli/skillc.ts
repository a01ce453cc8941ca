#!/usr/bin/env node
import nodeModule from "node:module";

// From Node 22 on, this keeps compiled code between runs. It has to come before the rest is loaded.
(nodeModule as { enableCompileCache?(): void }).enableCompileCache?.();

import("./main.ts").then(async ({ main }) => {
  process.exitCode = await main(process.argv.slice(2));
});
