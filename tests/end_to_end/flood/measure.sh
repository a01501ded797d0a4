#!/bin/bash
# Measures 160 players through a flood: measure.sh [PER_SECOND] [SECONDS]. See docs/performance.md.
set -euo pipefail
build=$(dirname "$0")/../../../build
seconds=${2:-15}
data=$(mktemp -d)
trap 'kill $(jobs -p) 2>/dev/null; wait; rm -r "$data"' EXIT

taskset -c 0 "$build/bin/tickline" serve --listen 127.0.0.1:0 --http 127.0.0.1:0 --data "$data" \
    --log-level warning >"$data/out" &
until grep -q 'Ports to open' "$data/out"; do kill -0 $! && sleep 0.1 || exit; done
address=$(awk '/^Listening on UDP/ {print $NF}' "$data/out")
metrics=$(<"$data/admin.url")/metrics

# The flood starts once the players are in, and before they start to count.
(sleep 1 && exec taskset -c 1 "$build/tests/bin/flood" "${address#*:}" "${1:-100000}" $((seconds + 3))) &
flood=$!
taskset -c 1 "$build/bin/tickline" load "$address" --clients 160 --room-size 16 --warmup 2 \
    --duration "$seconds" --metrics "$metrics" --threshold 'snapshots_received_ratio>=0.99'
wait $flood
curl -s "$metrics" | grep -E '^tickline_(drops|handshakes|received_datagrams)_total.* [1-9]'
