# shellcheck shell=bash
# Sourced by the other scripts. Each `need_*` function finds a tool, or says that it is missing and
# installs it under $cache. Nothing is installed twice.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

cache="${XDG_CACHE_HOME:-$HOME/.cache}/sandbatch"
conda="$cache/conda"
wasm_target=wasm32-unknown-unknown
# The folder of the Rust that compiles to Wasm, when that is not the machine's own.
wasm_rust=""
mkdir -p "$cache"
# Last on the path, so that the machine's own cargo still makes the native builds.
PATH="$PATH:$cache/bin:$conda/bin"
export TRUNK_SKIP_VERSION_CHECK=true

say() { printf '\033[1m==> %s\033[0m\n' "$*" >&2; }
fail() { printf 'error: %s\n' "$*" >&2; exit 1; }
have() { command -v "$1" >/dev/null; }

# Runs a command with the Wasm toolchain. It has a target folder of its own, so that it and the
# native toolchain never wait for or rebuild each other's work.
for_wasm() {
    PATH="${wasm_rust:+$wasm_rust:}$PATH" CARGO_TARGET_DIR="${CARGO_TARGET_DIR:-$PWD/target}/wasm" "$@"
}

# Runs a command that builds with the page's profile. scripts/split tells generic code apart by the types that
# it was made for, which only names of the v0 kind hold. Left to itself, opt-level "z" inlines next to nothing;
# a little inlining costs about 1% in size and makes the scheduler a tenth faster.
for_page() {
    RUSTFLAGS="${RUSTFLAGS:-} -C symbol-mangling-version=v0 -C llvm-args=-inline-threshold=30" for_wasm "$@"
}

# Runs Trunk, optimising unless told --release=false.
run_trunk() {
    case " $* " in
        *" --release=false "*) for_wasm trunk "$@" ;;
        *) TRUNK_BUILD_RELEASE=true for_page trunk "$@" ;;
    esac
}

need_page_tools() {
    have cargo || fail "Rust is not installed. Get it from https://rustup.rs, then run this again."
    need_wasm_target
    need_trunk
    need_npm_packages
    need_binaryen
    need_wasm_bindgen
}

need_wasm_target() {
    if has_wasm_target rustc; then
        return
    elif has_wasm_target "$conda/bin/rustc"; then
        wasm_rust="$conda/bin"
    elif have micromamba; then
        from_conda rust=1.96.0 "rust-std-$wasm_target=1.96.0"
        wasm_rust="$conda/bin"
    elif have rustup; then
        say "Installing the $wasm_target target with rustup"
        rustup target add "$wasm_target"
    else
        fail "This Rust has no $wasm_target target, and neither rustup nor micromamba is here to add it."
    fi
}

has_wasm_target() {
    have "$1" && [ -d "$("$1" --print target-libdir --target "$wasm_target")" ]
}

need_trunk() {
    if have trunk; then
        return
    elif have micromamba; then
        from_conda trunk
    else
        say "Building Trunk into $cache (several minutes, once)"
        cargo install trunk --version 0.21.14 --locked --debug --root "$cache"
    fi
}

# npm's binaryen has no wasm-split, and Debian's is too old.
need_binaryen() {
    local version=version_121 system
    PATH="$PATH:$cache/binaryen-$version/bin"
    if have wasm-split; then
        return
    elif have micromamba; then
        from_conda binaryen=121
    else
        system="$(uname -m)-$(uname -s | sed 's/Linux/linux/; s/Darwin/macos/')"
        say "Downloading Binaryen from its makers into $cache"
        mkdir -p "$cache"
        curl -fsSL "https://github.com/WebAssembly/binaryen/releases/download/$version/binaryen-$version-$system.tar.gz" |
            tar -xz -C "$cache"
    fi
}

# The command must be of exactly the library's version.
need_wasm_bindgen() {
    local version root
    version=$(sed -n '/^name = "wasm-bindgen"$/{n;s/version = "\(.*\)"/\1/p;}' Cargo.lock)
    root="$cache/wasm-bindgen-$version"
    PATH="$root/bin:$PATH"
    if have wasm-bindgen-test-runner && [ "$(wasm-bindgen --version)" = "wasm-bindgen $version" ]; then
        return
    fi
    say "Building wasm-bindgen $version into $root (about two minutes, once)"
    # Only the two crates that do most of its work are worth optimising.
    cargo install wasm-bindgen-cli --version "$version" --root "$root" --debug \
        --config profile.dev.debug=false \
        --config profile.dev.package.walrus.opt-level=1 \
        --config profile.dev.package.wasmparser.opt-level=1
}

need_npm_packages() {
    if ! have npm; then
        have micromamba || fail "Node.js 20 or later is needed. Get it from https://nodejs.org."
        from_conda nodejs
    fi
    if ! cmp -s package-lock.json node_modules/.installed-lock.json; then
        say "Installing the npm packages"
        npm ci --no-audit --no-fund
        cp package-lock.json node_modules/.installed-lock.json
    fi
}

# Sets CHROMIUM and CHROMEDRIVER, unless they are set already.
need_browser() {
    find_browser && return
    if ! from_apt chromium chromium-driver; then
        say "Installing Chrome for Testing and its driver into $cache"
        from_browser_makers chrome
        from_browser_makers chromedriver
    fi
    find_browser || fail "No Chromium with a driver was found. Set CHROMIUM and CHROMEDRIVER to their paths."
}

find_browser() {
    local browser driver
    if [ -s "$cache/chrome.path" ] && [ -s "$cache/chromedriver.path" ]; then
        browser=$(cat "$cache/chrome.path")
        driver=$(cat "$cache/chromedriver.path")
    else
        browser=$(command -v chromium || command -v chromium-browser || command -v google-chrome || true)
        driver=$(command -v chromedriver || true)
    fi
    browser="${CHROMIUM:-$browser}"
    driver="${CHROMEDRIVER:-$driver}"
    [ -x "$browser" ] && [ -x "$driver" ] && export CHROMIUM="$browser" CHROMEDRIVER="$driver"
}

# Sets FIREFOX, unless it is set already.
need_firefox() {
    find_firefox && return
    if ! from_apt firefox-esr; then
        say "Installing Firefox from its makers into $cache"
        from_browser_makers firefox || true
    fi
    find_firefox || fail "Firefox could not be installed. Get it from https://www.firefox.com, and set FIREFOX to its path."
}

find_firefox() {
    local found
    for found in "${FIREFOX:-}" "$(cat "$cache/firefox.path" 2>/dev/null)" "$(command -v firefox-esr firefox | head -n 1)" \
        /Applications/Firefox.app/Contents/MacOS/firefox; do
        # Ubuntu has a script of this name that only says to install a snap.
        "$found" --version >/dev/null 2>&1 && export FIREFOX="$found" && return
    done
    return 1
}

# Sets docs_tools to the folder that holds mkdocs and sphinx-build.
need_docs_tools() {
    local root="$cache/docs-tools" python=python3
    docs_tools="$root/bin"
    cmp -s examples/requirements.txt "$root/requirements.txt" && return
    if ! python3 -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
        have micromamba || fail "The MkDocs and Sphinx examples need Python 3.11 or later, with venv."
        from_conda python
        python="$conda/bin/python"
    fi
    say "Installing MkDocs and Sphinx into $root"
    "$python" -m venv --clear "$root"
    "$docs_tools/pip" install --quiet --disable-pip-version-check --no-compile -r examples/requirements.txt
    cp examples/requirements.txt "$root"
}

need_shellcheck() {
    if have shellcheck || from_apt shellcheck; then
        return
    elif have micromamba; then
        from_conda shellcheck
    elif have brew; then
        say "Installing shellcheck with Homebrew"
        brew install shellcheck
    else
        fail "shellcheck is needed. Get it from https://www.shellcheck.net."
    fi
}

# For libFuzzer.
need_cpp_compiler() {
    have "${CXX:-c++}" || from_apt g++ || fail "A C++ compiler is needed. Install g++ or clang++, or name one in CXX."
}

from_conda() {
    local verb=create
    [ -d "$conda/conda-meta" ] && verb=install
    say "Installing $* from conda-forge into $conda"
    micromamba "$verb" --yes --quiet --prefix "$conda" --channel conda-forge "$@"
}

# Fails, so that the caller can try another way, where apt is missing or would ask for a password.
from_apt() {
    local as_root=(env DEBIAN_FRONTEND=noninteractive)
    have apt-get || return 1
    if [ "$(id -u)" != 0 ]; then
        sudo -n true 2>/dev/null || return 1
        as_root=(sudo "${as_root[@]}")
    fi
    say "Installing $* with apt-get"
    "${as_root[@]}" apt-get update -qq || return 1
    "${as_root[@]}" apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

from_browser_makers() {
    # The installer's last line is "NAME@VERSION PATH".
    npx --yes @puppeteer/browsers@2 install "$1@stable" --path "$cache/browsers" |
        tail -n 1 | cut -d ' ' -f 2- >"$cache/$1.path"
}
