#!/usr/bin/env bash
# run.sh BUILD SECONDS runs each fuzzer for that long, from fresh seeds and what earlier runs found.
set -euo pipefail
build=$1 seconds=$2
rm -rf "$build/seeds"
"$build/tests/bin/tickline-fuzz-seeds" "$build/seeds"

# edges FUZZER ARGUMENTS... runs it, and prints how many edges it reached.
edges() {
    local log=$build/corpus/$1.log
    if ! "$build/fuzzers/$1" -len_control=0 -max_len=1024 -timeout=60 \
        -artifact_prefix="$build/corpus/$1-" "${@:2}" 2>"$log"; then
        tail -n 80 "$log" >&2
        return 1
    fi
    grep -oP 'cov: \K\d+' "$log" | tail -n 1
}

for fuzzer in "$build"/fuzzers/*; do
    name=${fuzzer##*/}
    mkdir -p "$build/corpus/$name"
    empty=$(edges "$name" -runs=0)
    seeded=$(edges "$name" -runs=0 "$build/seeds/$name")
    if ((seeded <= empty)); then
        echo "$name: its seeds reach nothing that an empty input does not" >&2
        exit 1
    fi
    fuzzed=$(edges "$name" -max_total_time="$seconds" "$build/corpus/$name" "$build/seeds/$name")
    echo "$name: $empty edges with no input, $seeded with the seeds, $fuzzed after $seconds s"
done
