# The upgrade of docs/moves.md, as it is written, with the players on another host.
source "$(dirname "$0")/namespaces.sh"
unshare -n sleep 300 &
other_host=$!
has_own_network() { [[ $(readlink /proc/$other_host/ns/net) != "$(readlink /proc/$$/ns/net)" ]]; }
eventually has_own_network
there=(nsenter -t $other_host -n)
ip link add here type veth peer name there netns $other_host
ip addr add 192.0.2.1/24 dev here
ip link set here up
"${there[@]}" sh -c 'ip link set lo up; ip addr add 192.0.2.2/24 dev there; ip link set there up'

export TICKLINE_MOVE_SECRET=known-to-both-servers XDG_STATE_HOME=$work/state
cd "$work"
start_main() {
    "$tickline" serve >>main.log 2>&1 &
    main=$!
    eventually answers 200 127.0.0.1:7778/readyz
}
newcomer() {
    "${there[@]}" "$tickline" load 192.0.2.1:7777 --clients 1 --room "$1" --duration 0.2 \
        --threshold 'max_gap_ms<60000' >>newcomer.log 2>&1
}

start_main
"${there[@]}" "$tickline" load 192.0.2.1:7777 --clients 4 --room match --duration 0 \
    --json report.json >players.log 2>&1 &
players=$!
all_in() { [[ $(grep -sc '"joined"' state/tickline/events.jsonl) == 4 ]]; }
eventually all_in

# A server that players cannot reach is refused before anything changes.
"$tickline" serve --data hidden --listen 127.0.0.1:7797 --http 127.0.0.1:7798 >hidden.log 2>&1 &
eventually answers 200 127.0.0.1:7798/readyz
"$tickline" admin drain --to 127.0.0.1:7797 2>/dev/null && fail "it drains to a hidden server"
"$tickline" admin drain
"$tickline" admin drain --cancel
newcomer before || fail "a drain is not cancelled"

"$tickline" serve --data spare --listen :7787 --http 127.0.0.1:7788 >spare.log 2>&1 &
eventually answers 200 127.0.0.1:7788/readyz
"$tickline" admin drain --to 127.0.0.1:7787
eventually metric_is 7788 resumes_total '>= 4'
newcomer during || fail "a newcomer is not sent to the spare"
kill $main
wait $main
start_main
"$tickline" admin drain --to 127.0.0.1:7777 --data spare
eventually metric_is 7778 resumes_total '>= 4'

kill -INT $players
wait $players || true
[[ $(jq .disconnects report.json) == 0 ]] || fail "players were lost"
