format: 1
name: guarded-repo
version: 1.0.0
description: A guard against destructive commands, a TODO server and a read-only reviewer
author: The skillc contributors
license: MIT
ignore:
  - server/source.mjs
include:
  - server/todos.mjs
