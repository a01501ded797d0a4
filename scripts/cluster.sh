#!/usr/bin/env bash
# An etcd, three members and a few bots on loopback, with a prompt that kills and restarts members.
# Arguments go to each `tickline serve`.
set -euo pipefail
tickline=$(realpath "$(dirname "$0")/../build/bin/tickline")
flags=("$@")
etcd_url=http://127.0.0.1:7779
scratch=$(mktemp -d)
members=()
trap 'trap "" INT; { kill -9 $(jobs -p); wait; } 2>/dev/null || true; rm -rf "$scratch"' EXIT
trap 'echo; exit 0' INT TERM

TICKLINE_MOVE_SECRET=$(od -An -N16 -tx1 /dev/urandom | tr -d ' ')
export TICKLINE_MOVE_SECRET

# await PID LOG TEXT
await() {
    until grep -qs "$3" "$2"; do
        kill -0 "$1" 2>/dev/null || { tail -n 5 "$2" >&2 && exit 1; }
        sleep 0.1
    done
}

# Member 1 has the usual ports, and each further one those 10 higher.
start() {
    local port=$((7767 + 10 * $1)) log=$scratch/$1.log
    : >"$log"
    "$tickline" serve --cluster $etcd_url --data "$scratch/$1" --listen 127.0.0.1:$port \
        --http 127.0.0.1:$((port + 1)) --web 127.0.0.1:$((port + 3)) "${flags[@]}" >"$log" 2>&1 &
    members[$1]=$!
    await $! "$log" 'cluster: joined'
}

is_up() { kill -0 "${members[$1]}" 2>/dev/null; }

# stop MEMBER SIGNAL
stop() { { kill "-$2" "${members[$1]}" && wait "${members[$1]}"; } 2>/dev/null || true; }

show() {
    for member in 1 2 3; do
        is_up $member || continue
        for what in status rooms; do
            echo
            "$tickline" admin $what --data "$scratch/$member" || true
        done
        return
    done
}

ETCD_UNSUPPORTED_ARCH=$(dpkg --print-architecture 2>/dev/null || true) \
    etcd --data-dir "$scratch/etcd" --listen-client-urls $etcd_url \
    --advertise-client-urls $etcd_url --listen-peer-urls http://127.0.0.1:0 \
    >"$scratch/etcd.log" 2>&1 &
await $! "$scratch/etcd.log" 'ready to serve client requests'
for member in 1 2 3; do start $member; done
await "${members[1]}" "$scratch/1.log" 'linked to the member'
"$tickline" load 127.0.0.1:7777 --clients 5 --room main --duration 0 >"$scratch/bots.log" 2>&1 &
await $! "$scratch/1/events.jsonl" '"joined"'

cat <<END
Three members are up, and five bots play in the room "main". Join them through any member:

  member 1   http://127.0.0.1:7780   build/bin/tickline-client 127.0.0.1:7777
  member 2   http://127.0.0.1:7790   build/bin/tickline-client 127.0.0.1:7787
  member 3   http://127.0.0.1:7800   build/bin/tickline-client 127.0.0.1:7797

While you play, take away the member that holds your room. The logs are in $scratch.
END
show
help='
  kill N    kill -9 member N and delete its data folder: its rooms go on at their standbys
  stop N    send it SIGTERM, as for an upgrade: it moves its rooms to the others first
  start N   bring it back
  Enter     show the members and who holds each room
  Ctrl-C    end all this and delete its files
'
echo "$help"
while read -rp 'cluster> ' action member; do
    case $action:$member in
    kill:[123]) stop "$member" KILL && rm -rf "${scratch:?}/$member" ;;
    stop:[123]) stop "$member" TERM ;;
    start:[123]) is_up "$member" || start "$member" ;;
    :) show ;;
    *) echo "$help" ;;
    esac
done
[[ -t 0 ]] || wait  # With no terminal, it runs until a signal.
