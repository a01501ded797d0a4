#!/usr/bin/env bash
# Builds the games in six ways and requires the same hash on every tick of every bundled level,
# and of collision queries.
# Each build also resumes from the checkpoints of the one before it.
#
# Arguments are added to the compilers' flags: with -ffp-contract=fast, this has to fail.
set -euo pipefail
cd "$(dirname "$0")/../.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Taken from the real build, so that this also fails if the flag is ever lost there.
contraction=$(grep -o -- '-ffp-contract=[a-z]*' sim/CMakeLists.txt || true)
flags="-std=c++20 -I. -Ibase/include -Isim/include $contraction $*"

# The other architecture gets the libraries as headers, which are the same for both.
arm="aarch64-linux-gnu-g++ -idirafter /usr/include -DFMT_HEADER_ONLY -Wno-psabi"
# As cmake/wasm.cmake builds a browser's module.
wasm="clang++-19 --target=wasm32-wasi --sysroot=/usr"
wasm_flags="-fignore-exceptions -DFMT_HEADER_ONLY -include client/wasm/prelude.hpp"
builds=(aarch64 wasm gcc-O3 clang-O3 gcc-O0 clang-O0)
declare -A compiler=(
    [aarch64]="$arm -O2"
    [wasm]="$wasm $wasm_flags -Os"
    [gcc-O3]="g++ -O3 -march=native"
    [clang-O3]="clang++-19 -O3 -march=native"
    [gcc-O0]="g++ -O0"
    [clang-O0]="clang++-19 -O0"
)

unite() { printf '#include "%s"\n' "${@:2}" >"$work/$1.cpp"; }
unite rules sim/*.cpp games/{platformer,ship,ctf}/*.cpp tests/same_bits/collision.cpp
unite reader base/{expect,text,plain_text}.cpp base/toml/*.cpp sim/level/*.cpp sim/script/*.cpp
unite main tests/same_bits/main.cpp
unite fold sim/import/*.cpp tests/same_bits/fold.cpp

# The file readers do no arithmetic and are slow to compile, so each architecture builds them once.
{
    echo "g++ $flags -c $work/fold.cpp -o $work/fold.o"
    for unit in reader main; do
        echo "$arm $flags -c $work/$unit.cpp -o $work/$unit-aarch64.o"
        echo "$wasm $wasm_flags $flags -c $work/$unit.cpp -o $work/$unit-wasm.o"
        echo "g++ $flags -c $work/$unit.cpp -o $work/$unit.o"
    done
    for build in "${builds[@]}"; do
        echo "${compiler[$build]} $flags -c $work/rules.cpp -o $work/$build.o"
    done
} | xargs --max-procs="$(nproc)" --max-lines=1 env

g++ "$work"/{fold,reader,gcc-O0}.o -lfmt -lpugixml -lsodium -lz -lzstd -o "$work/fold"
"$work/fold" games/ctf/levels/outpost.toml >"$work/outpost.toml"

play() {
    local program=("$work/$1")
    [[ $1 == aarch64 ]] && program=(qemu-aarch64 "$work/$1")
    [[ $1 == wasm ]] && program=(node --no-warnings tests/same_bits/wasi.mjs "$work/$1" "$work")
    "${program[@]}" "$2" "$work/$3.saved" games/{platformer,ship}/levels/*.toml "$work/outpost.toml"
}

# same WHAT EXPECTED FOUND
failed=0
same() {
    if cmp -s "$2" "$3"; then
        echo "same: $1, $(wc -l <"$3") ticks"
    else
        echo "DIFFERENT: $1, first at $(diff "$2" "$3" | sed -n 2p | cut -d' ' -f2,3)"
        failed=1
    fi
}

for build in "${builds[@]}"; do
    if [[ $build == aarch64 ]]; then
        aarch64-linux-gnu-g++ -static "$work/$build.o" "$work"/{reader,main}-aarch64.o -o "$work/$build"
    elif [[ $build == wasm ]]; then
        $wasm -Wl,-z,stack-size=8388608,--allow-undefined-file=client/wasm/imports.txt \
            "$work/$build.o" "$work"/{reader,main}-wasm.o -o "$work/$build"
    else
        g++ "$work/$build.o" "$work"/{reader,main}.o -lfmt -o "$work/$build"
    fi
    mkdir "$work/$build.saved"
    play "$build" save "$build" >"$work/$build.txt"
done

reference=${builds[-1]}
awk '$2 > 1800' "$work/$reference.txt" >"$work/second-half.txt"
previous=$reference
for build in "${builds[@]}"; do
    [[ $build == "$reference" ]] ||
        same "$build and $reference" "$work/$reference.txt" "$work/$build.txt"
    play "$build" resume "$previous" >"$work/resumed.txt"
    same "$build resumed from $previous" "$work/second-half.txt" "$work/resumed.txt"
    previous=$build
done
exit $failed
