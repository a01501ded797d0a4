# Sourced by a test script. Runs it again in network and mount namespaces of its own.
set -euo pipefail
if [[ -z ${IN_NAMESPACES:-} ]]; then
    unshare -rnm true || exit 77
    IN_NAMESPACES=1 exec unshare -rnm bash "$0" "$@"
fi
tickline=$1
work=$(mktemp -d)
trap 'status=$?; kill -9 $(jobs -p) 2>/dev/null || true; ((status == 0)) || tail -n 30 "$work"/*.log
      umount -l "$work/disk" 2>/dev/null || true; rm -rf "$work"' EXIT
ip link set lo up

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# eventually COMMAND...
eventually() {
    local deadline=$((SECONDS + 60))
    until "$@"; do
        ((SECONDS < deadline)) || fail "never true: $*"
        sleep 0.05
    done
}

status_of() { curl -s -o /dev/null -w '%{http_code}' "$1"; }
answers() { [[ $(status_of "$2") == "$1" ]]; }
# metric_is PORT NAME TEST, such as: metric_is 7778 clients '== 4'
metric_is() { curl -s "127.0.0.1:$1/metrics" | awk "\$1 == \"tickline_$2\" && \$2 $3 {ok = 1} END {exit !ok}"; }
