#!/usr/bin/env bash
# Installs the command line as users do, from the packaged crate and from a git URL, and tries each.
. "$(dirname "$0")/../scripts/setup.sh"

root=$PWD
work=$(mktemp -d)
# Cargo keeps a clone of each git source for ever, in folders named after the URL's last part.
repository=sandbatch-test-$(basename "$work" | tr -cd '[:alnum:]')
trap 'rm -rf "$work" "${CARGO_HOME:-$HOME/.cargo}"/git/{db,checkouts}/"$repository"-*' EXIT
# The checkout's own target folder has the dependencies compiled, so only this crate is built.
target=${CARGO_TARGET_DIR:-$root/target}

install_from() {
    local name=$1
    shift
    CARGO_INCREMENTAL=0 cargo install --quiet --locked --debug --target-dir "$target" --root "$work/$name" "$@"
    [ "$(ls "$work/$name/bin")" = sandbatch ] || fail "The $name installs more than sandbatch, or not it."
}

# Every site and lesson must have been compiled in, since the source is gone by now.
try() {
    local sandbatch=$work/$1/bin/sandbatch site
    printf '#!/bin/bash\n#SBATCH -p 3090 -G 1 -c 4 --mem=32G -t 2:00:00\necho hello\n' >job.sh
    "$sandbatch" estimate job.sh --load empty | grep -F 411.24 >/dev/null || fail "The $1's estimate is wrong."
    for site in "$root"/static/sites/*/; do
        [ "$(echo 'echo hello' | "$sandbatch" shell --load empty --site "$(basename "$site")" | tail -n 1)" = hello ] ||
            fail "The $1 lacks the site $site."
    done
    say "The $1 gives a working $("$sandbatch" --version)"
}

cargo package --quiet --locked --no-verify --allow-dirty --target-dir "$work/packaged"
# A repository of the files as they are now, whether or not they have been committed.
git init --quiet --bare "$work/source/$repository.git"
git=(git --git-dir "$work/source/$repository.git" --work-tree "$root" -c user.name=test -c user.email=test@example.org)
"${git[@]}" add --all
"${git[@]}" commit --quiet --no-gpg-sign --no-verify --message "The checkout"

cd "$work"
tar -xzf packaged/package/sandbatch-*.crate -C source
install_from crate --path source/sandbatch-[0-9]*/
install_from repository --git "file://$work/source/$repository.git"
rm -rf source
try crate
try repository
