# shellcheck shell=bash
# What the scripts beside this one share. It leaves them in the project's root.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

cache=${XDG_CACHE_HOME:-$HOME/.cache}/cif
target=$(realpath -m "${CARGO_TARGET_DIR:-target}")
c_flags=(-std=c11 -Wall -Wextra -Wpedantic -Werror -O2 -g -Iengine/bindings/c/include)

step() { echo "== $* (${SECONDS}s)"; }

# A download may fail once for no lasting reason.
retry() { "$@" || { sleep 3; "$@"; }; }

# need_debian PACKAGE...
need_debian() {
    [ "$(dpkg-query --show --showformat '${db:Status-Status}\n' "$@" 2>&1 | sort -u)" != installed ] || return 0
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=600 -o Acquire::Retries=3)
    [ "$(id -u)" = 0 ] || apt=(sudo "${apt[@]}")
    "${apt[@]}" update
    "${apt[@]}" install --no-install-recommends "$@" >/dev/null
}

# need_conda FOLDER PACKAGE...: installs into that folder of the cache.
need_conda() {
    [ ! -e "$cache/$1/.complete" ] || return 0
    retry create_conda "$cache/$1" "${@:2}"
    touch "$cache/$1/.complete"
}

create_conda() {
    rm -rf "$1"
    micromamba create --yes --quiet --prefix "$1" --channel conda-forge "${@:2}"
}

# For a Rust that lacks a target, which `rustup target add` would give it.
need_cross_rust() {
    need_conda rust rust=1.96.0 rust-src=1.96.0 rust-std-wasm32-unknown-unknown=1.96.0
    PATH=$cache/rust/bin:$PATH
}

need_csharp() {
    need_debian mono-devel libicu-dev
    need_conda dotnet dotnet-sdk=8
    export DOTNET_ROOT=$cache/dotnet/lib/dotnet DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1
    PATH=$DOTNET_ROOT:$PATH
}

# build_c PROFILE SOURCE PROGRAM: links with the shared library.
build_c() {
    cc "${c_flags[@]}" "$2" -o "$3" -L"$target/$1" -Wl,-rpath,"$target/$1" -lcif_c -lm
}

# build_csharp PROFILE PROJECT [OPTION...]: its programs then lie in $target/csharp/bin.
build_csharp() {
    dotnet build "$2" --configuration Release --verbosity quiet --disable-build-servers -maxcpucount:1 \
        -p:CargoTarget="$target" -p:NativeFolder="$target/$1" "${@:3}"
}
