# shellcheck shell=bash
# What the other scripts share: where things are, and how they get installed.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck disable=SC2034 # Read by the scripts that source this one.
build=$(realpath -m "${BUILD_DIR:-$root/build}")
# Tools from conda-forge, where Debian's packages are not to be had.
deps=${DEPS_DIR:-$root/.deps}
# Programs that only the tests of the integrations need.
clients=${CLIENTS_DIR:-$build/clients}
PATH=$deps/bin:$PATH:$clients/bin

say() { echo "==> $*" >&2; }

fail() {
  echo "error: $*" >&2
  exit 2
}

as_root() {
  if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi
}

# Installs those of the Debian packages named that are missing. Fails if this
# system does not have them all, or if the user may not install them.
apt_install() {
  command -v apt-get >/dev/null || return 1
  local package missing=()
  for package in "$@"; do
    [ "$(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null |
      grep -cx installed)" -gt 0 ] || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  [ -z "${NO_SYSTEM_INSTALL:-}" ] ||
    fail "these packages are missing: ${missing[*]}." \
      "Install them with apt-get, or put a cuda-tidy on PATH."
  say "looking for Debian packages: ${missing[*]}"
  as_root true || return 1
  # One unreachable source must not hide the packages of the others.
  as_root apt-get update -qq || true
  apt-get install --simulate "${missing[@]}" >/dev/null 2>&1 || return 1
  say "installing them with apt-get"
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# Usage: conda_install PREFIX [OPTION | PACKAGE]...
conda_install() {
  local prefix=$1 client verb=create
  shift
  say "installing from conda-forge into $prefix: $*"
  if ! client=$(command -v micromamba || command -v mamba || command -v conda); then
    apt_install micromamba ||
      fail "this needs micromamba, mamba or conda on PATH. micromamba is one" \
        "file: get it from your package manager, or see 'Installation' in" \
        "the Mamba project's manual. Then run this command again."
    client=micromamba
  fi
  [ ! -d "$prefix/conda-meta" ] || verb=install
  "$client" "$verb" --yes --quiet --prefix "$prefix" \
    --override-channels --channel conda-forge "$@" >&2
}

# Usage: need "DEBIAN PACKAGES" "CONDA PACKAGES"
# Once the tools have come from conda-forge, the rest come from there too.
need() {
  local debian conda package
  read -ra debian <<<"$1"
  read -ra conda <<<"$2"
  if [ ! -d "$deps/conda-meta" ] && [ "${TOOLS_FROM:-}" != conda ] &&
    apt_install "${debian[@]}"; then
    return
  fi
  for package in "${conda[@]}"; do
    if ! compgen -G "$deps/conda-meta/${package%%=*}-[0-9]*" >/dev/null; then
      conda_install "$deps" "${conda[@]}"
      return
    fi
  done
}

extension=$root/integrations/vscode

# Installs what builds and tests the VS Code extension.
node_packages() {
  command -v npm >/dev/null || conda_install "$clients" nodejs=22
  [ "$extension/node_modules/.package-lock.json" -nt "$extension/package-lock.json" ] ||
    npm --prefix "$extension" ci --ignore-scripts --no-audit --no-fund >&2
}

# Installs the programs named, from conda-forge, unless they are on PATH.
need_clients() {
  local program missing=()
  for program in "$@"; do
    command -v "$program" >/dev/null || missing+=("$program")
  done
  [ ${#missing[@]} -eq 0 ] || conda_install "$clients" "${missing[@]}"
}
