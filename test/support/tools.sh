# Shared by the suites that run real programs. Source it from the repository's root.

# Installs a conda-forge package under .tools, unless the named file of it is there.
conda_tool() {
  local folder=$PWD/.tools/$1 file=$2
  shift 2
  [ -e "$folder/$file" ] && return
  command -v micromamba >/dev/null || {
    echo "These tests need micromamba, to install $* from conda-forge." >&2
    exit 1
  }
  micromamba create --quiet --yes --prefix "$folder" --channel conda-forge "$@"
}

if ! command -v pwsh >/dev/null; then
  conda_tool powershell bin/pwsh powershell=7
  export PATH=$PATH:$PWD/.tools/powershell/bin
fi

# Runs vitest. Where the system allows it, the tests get no network but loopback.
run_offline() {
  local tests=(node node_modules/vitest/vitest.mjs run "$@")
  for flags in -n -rn; do
    if unshare "$flags" ip link set lo up 2>/dev/null; then
      exec unshare "$flags" sh -c 'ip link set lo up && exec "$@"' sh "${tests[@]}"
    fi
  done
  echo "This system gives no network namespace. The tests still use loopback alone." >&2
  exec "${tests[@]}"
}
