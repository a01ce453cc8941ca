#!/usr/bin/env bash
# Runs skillc and its bridge on Node's Windows build under Wine, and the hooks' commands in PowerShell.
set -euo pipefail
cd "$(dirname "$0")/../.."

command -v wine >/dev/null || {
  echo "These tests need Wine." >&2
  exit 1
}
source test/support/tools.sh
conda_tool windows-node node.exe --platform win-64 --no-deps nodejs=22
run_offline --project windows "$@"
