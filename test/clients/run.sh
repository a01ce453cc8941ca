#!/usr/bin/env bash
# Installs the pinned clients, then runs their tests. Where the system allows it, they get no network but loopback.
set -euo pipefail
cd "$(dirname "$0")/../.."

npm ls --prefix test/clients/pinned >/dev/null 2>&1 || npm ci --prefix test/clients/pinned

tests=(node node_modules/vitest/vitest.mjs run --project clients "$@")
for flags in -n -rn; do
  if unshare "$flags" ip link set lo up 2>/dev/null; then
    exec unshare "$flags" sh -c 'ip link set lo up && exec "$@"' sh "${tests[@]}"
  fi
done
echo "This system gives no network namespace. The clients are still pointed at loopback alone." >&2
exec "${tests[@]}"
