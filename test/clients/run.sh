#!/usr/bin/env bash
# Installs the pinned clients, then runs their tests.
set -euo pipefail
cd "$(dirname "$0")/../.."

npm ls --prefix test/clients/pinned >/dev/null 2>&1 || npm ci --prefix test/clients/pinned

source test/support/tools.sh
run_offline --project clients "$@"
