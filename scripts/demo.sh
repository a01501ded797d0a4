#!/usr/bin/env bash
# A server, a few bots and a window to play in; without a display, a short run with live figures.
# Arguments go to `tickline serve`.
set -euo pipefail
bin=$(dirname "$0")/../build/bin
bots=5
headless_seconds=15

scratch=$(mktemp -d)
children=()
finish() {
    # The bots leave first, and the server last.
    for ((i = ${#children[@]} - 1; i >= 0; i--)); do
        kill -INT "${children[i]}" 2>/dev/null && wait "${children[i]}" || true
    done
    rm -rf "$scratch"
}
trap finish EXIT

# Defaults, as the environment, so that flags override them.
export TICKLINE_DATA=${TICKLINE_DATA:-$scratch/data}
export TICKLINE_WEB=${TICKLINE_WEB:-true}
"$bin/tickline" serve "$@" >"$scratch/announcement" 2>"$scratch/log" &
children+=($!)
until grep -qs '^Listening on UDP:' "$scratch/announcement"; do
    if ! kill -0 "${children[0]}" 2>/dev/null; then
        cat "$scratch/log" >&2
        exit 1
    fi
    sleep 0.1
done
cat "$scratch/announcement"
echo
server=$(awk '/^Listening on UDP:/ { sub(/^(\[::\]|0\.0\.0\.0)/, "127.0.0.1", $4); print $4 }' \
    "$scratch/announcement")

load=("$bin/tickline" load "$server" --clients "$bots" --room main)
if [[ -n ${DISPLAY:-} ]]; then
    "${load[@]}" --duration 0 >"$scratch/bots" 2>&1 &
    children+=($!)
    "$bin/tickline-client" "$server"
else
    echo "There is no display, so $bots bots play alone for $headless_seconds seconds."
    echo "With one, you would join them with: build/bin/tickline-client $server"
    "${load[@]}" --duration "$headless_seconds"
fi
