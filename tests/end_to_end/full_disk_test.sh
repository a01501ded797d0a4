# A disk that fills under a running match is never kept quiet.
source "$(dirname "$0")/namespaces.sh"
mkdir "$work/disk"
mount -t tmpfs -o size=1m none "$work/disk"
data=$work/disk/data

serve() {
    "$tickline" serve --data "$data" >>"$work/server.log" 2>&1 &
    server=$!
    eventually answers 200 127.0.0.1:7778/readyz
}
fill() { cat /dev/zero >"$work/disk/filler" 2>/dev/null || true; }
join() { "$tickline" load 127.0.0.1:7777 --clients 1 --duration 0.2 --threshold 'max_gap_ms<60000' "$@"; }

serve
fill
answers 503 127.0.0.1:7778/readyz || fail "an idle server with a full disk is ready"
join --room refused >"$work/join.log" 2>&1 && fail "a room was opened that cannot be kept"
grep -q "cannot store matches" "$work/join.log" || fail "the player is not told why"
"$tickline" admin create ordered --data "$data" 2>/dev/null && fail "the operator got a room"
rm "$work/disk/filler"
eventually answers 200 127.0.0.1:7778/readyz

"$tickline" load 127.0.0.1:7777 --clients 8 --room match --duration 0 --json "$work/report.json" \
    >"$work/players.log" 2>&1 &
players=$!
eventually [ -s "$data/events.jsonl" ]
all_in() { [[ $(grep -c '"joined"' "$data/events.jsonl") == 8 ]]; }
eventually all_in
fill
eventually metric_is 7778 journal_lag_seconds '> 1'
metric_is 7778 journal_failing '== 1' || fail "the metric is silent"
metric_is 7778 clients '== 8' || fail "the match has not played on"
grep -q "No space left" "$work/server.log" || fail "the log is silent"

kill $server
wait $server && fail "the exit status is silent"
grep -q "rooms are kept" "$work/server.log" && fail "the log claims that all is well"
rm "$work/disk/filler"
serve
eventually metric_is 7778 resumes_total '>= 8'
kill -INT $players
wait $players || true
[[ $(jq .disconnects "$work/report.json") == 0 ]] || fail "players were lost"
