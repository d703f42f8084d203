# shellcheck shell=bash
# What the scripts here need from the machine: packages, builds and Wine. Source it.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

as_root() {
  if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

is_installed() { [[ $(dpkg-query -W -f '${Status}\n' "$1" 2>/dev/null) == *'ok installed'* ]]; }

# Installs those of the Debian packages that are missing. Elsewhere it names them and goes on.
install_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "This is not Debian. If the build fails, install your system's equivalents of: $*" >&2
    return
  fi
  local name missing=()
  for name in $(printf '%s\n' "$@" | sort -u); do
    is_installed "$name" || missing+=("$name")
  done
  [ ${#missing[@]} = 0 ] && return
  echo "Installing ${missing[*]}" >&2
  # A broken source of something else on the machine need not stop this.
  as_root apt-get -qq update >&2 || true
  as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq install -y --no-install-recommends "${missing[@]}" >/dev/null || {
    echo "Could not install them. As root, run: apt-get install ${missing[*]}" >&2
    return 125
  }
}

install_build_packages() {
  install_packages g++ cmake ninja-build opencl-c-headers nlohmann-json3-dev libcli11-dev libfmt-dev \
    libtomlplusplus-dev libxxhash-dev libdw-dev libgtest-dev python3 python3-jinja2 python3-jsonschema "$@"
}

windows_build_packages=(g++-mingw-w64-x86-64-posix googletest)
windows_packages=("${windows_build_packages[@]}" wine wine64)
lint_packages=("${windows_build_packages[@]}" clang-format clang-tidy flake8 mypy shellcheck)

# Runs a command of a build, and prints only what went wrong.
quietly() {
  local log
  log=$(cd "$root" && "$@" 2>&1) || {
    grep -v '^\[[0-9]*/[0-9]*\] ' <<<"$log" >&2
    return 125
  }
}

# configure PRESET [CMAKE OPTION...]
configure() { quietly cmake --preset "$@"; }

# build PRESET TARGET [CMAKE OPTION...]
build() {
  local start=$SECONDS
  echo "Building $2 with the $1 preset" >&2
  configure "$1" "${@:3}" && quietly cmake --build --preset "$1" --target "$2" || return
  echo "Built $2 with the $1 preset in $((SECONDS - start)) s" >&2
}

# A prefix of its own for each run, with one server that stays: a child takes 20 ms with it and seconds without.
start_wine() {
  WINEPREFIX=$(mktemp -d)
  export WINEPREFIX WINEDEBUG=-all LC_ALL=C.UTF-8
  export WINEDLLOVERRIDES='winedbg.exe=d;winemenubuilder.exe=d;mscoree=d;mshtml=d'
  trap 'wineserver --kill; wineserver --wait; rm -rf "$WINEPREFIX"' EXIT
  # With a random layout, one Wine process in some thousands finds an address that it needs taken, and does
  # not start. Containers may forbid turning that off; clshutdown then starts its own children again.
  if setarch -R true 2>/dev/null; then
    mkdir "$WINEPREFIX/bin"
    printf '#!/usr/bin/env bash\nexec setarch -R %q "$@"\n' "$(command -v wine)" >"$WINEPREFIX/bin/wine"
    chmod +x "$WINEPREFIX/bin/wine"
    PATH=$WINEPREFIX/bin:$PATH
  fi
  wineserver --persistent </dev/null >/dev/null 2>&1
  DISPLAY='' wine wineboot --init </dev/null >/dev/null 2>&1
}

debian_mirror() {
  # shellcheck disable=SC2016  # apt expands this one
  apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' 'Created-By: Packages' | head -n 1
}

# from_conda_forge PREFIX ARGUMENT... makes that environment, unless it is there.
from_conda_forge() {
  [ ! -e "$1/.complete" ] || return 0
  command -v micromamba >/dev/null || { echo "This needs micromamba, which Debian does not package." >&2 && return 125; }
  micromamba create -q -y -p "$1" -c conda-forge --override-channels "${@:2}" && touch "$1/.complete"
}

debian_ocl_icd() {
  dpkg-query -L "ocl-icd-libopencl1:$(dpkg --print-architecture)" | grep '/libOpenCL\.so\.1$'
}

# "2.3.1" for a package whose version is 2.3.1-1.
debian_version() {
  dpkg-query -W -f '${source:Upstream-Version}\n' "$1" | head -n 1
}
