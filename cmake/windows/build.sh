#!/usr/bin/env bash
# build.sh SETTINGS FOLDER cross-builds the zip that tickline_add_game() has described.
set -euo pipefail
settings=$1 work=$2
here=$(dirname "$(realpath "$0")")

if ! command -v x86_64-w64-mingw32-g++-posix dpkg-source | wc -l | grep -qx 2; then
    echo "A build for Windows needs Debian, with: g++-mingw-w64-x86-64-posix dpkg-dev" >&2
    exit 1
fi

# cross_build SOURCE BUILD [FLAGS...]
cross_build() {
    env -u CFLAGS -u CXXFLAGS -u LDFLAGS cmake -S "$1" -B "$2" -G Ninja --log-level=WARNING \
        --toolchain "$here/toolchain.cmake" "${@:3}" >/dev/null
    cmake --build "$2" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"
}

# From this machine's own mirror, with a list of our own, so that it needs no root. Always
# Debian 12's, which libraries/CMakeLists.txt is written for.
fetch_sources() (
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
    if [[ -z $mirror ]]; then
        echo "apt knows no mirror of Debian. Run apt-get update, on Debian." >&2
        exit 1
    fi
    mkdir -p "$1"/apt/{lists/partial,none}
    cd "$1"
    echo "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror bookworm main" \
        >apt/sources.list
    apt=(apt-get -qq -o "Dir::Etc::SourceList=$1/apt/sources.list"
        -o "Dir::Etc::SourceParts=$1/apt/none" -o "Dir::State::Lists=$1/apt/lists"
        -o "Dir::Cache=$1/apt" -o "APT::Sandbox::User=$(id -un)")
    "${apt[@]}" update
    for package in libsfml libsodium libogg libvorbis freetype utf8proc; do
        "${apt[@]}" source --download-only "$package"
        dpkg-source --no-check --extract "$package"_*.dsc "$package" >/dev/null
    done
)

# Other people's libraries are built once, for all games.
recipe=$({ cat "$here/libraries/CMakeLists.txt" && x86_64-w64-mingw32-g++-posix --version; } |
    sha256sum | cut -c1-12)
libraries=${XDG_CACHE_HOME:-$HOME/.cache}/tickline/windows/$recipe
mkdir -p "$libraries"
(
    flock 9
    [[ -e $libraries/done ]] && exit
    rm -rf "$libraries/work"
    fetch_sources "$libraries/work"
    cross_build "$here/libraries" "$libraries/work/build" "-Dsources=$libraries/work"
    cmake --install "$libraries/work/build" --prefix "$libraries" >/dev/null
    rm -rf "$libraries/work"
    touch "$libraries/done"
) 9>"$libraries/lock"

cross_build "$here" "$work" -C "$settings" "-Dlibraries=$libraries"
