#!/usr/bin/env bash
# check.sh BUILD tries BUILD/tickline-windows.zip under Wine, against BUILD's Linux server. It leaves
# its screenshots in BUILD/windows-check/.
set -euo pipefail
[[ -n ${in_xvfb:-} ]] || in_xvfb=1 exec xvfb-run -a -s '-screen 0 1280x1024x24' "$0" "$@"
build=$(realpath "$1")
cd "$(dirname "$0")/../.."
cross=$build/tickline-windows.dir
shots=$build/windows-check
work=$(mktemp -d)
# Without the debugger, a crash ends the program instead of waiting in a dialog.
export WINEPREFIX=$work/wine WINEDEBUG=-all LC_ALL=C.UTF-8 \
    WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe,winedbg.exe='
server=
trap 'wineserver --kill --wait || true; kill $server || true; wait; rm -rf "$work"' EXIT

fail() { echo "FAILED: $*" >&2 && exit 1; }
windows() { timeout 600 wine "$@" | tr -d '\r'; }

home="$work/Мои игры"
mkdir -p "$home" "$shots" "$work/saved"
rm -f "$shots"/*
(cd "$home" && cmake -E tar xf "$build/tickline-windows.zip")
home+=/tickline

# Wine would also find a runtime that lay on this machine, so the imports are read.
system='advapi32|gdi32|kernel32|msvcrt|ole32|opengl32|user32|winmm|ws2_32|xaudio2_8'
imports=$(x86_64-w64-mingw32-objdump -p "$home"/*.{exe,dll} | grep 'DLL Name:')
! grep -viE "Name: ($system)\.dll" <<<"$imports" || fail "those are not part of Windows"
echo "ok: it needs only Windows' own libraries"

"$build/bin/tickline" serve --data "$work/data" --listen 127.0.0.1:0 --http off &>"$work/log" &
server=$!
until port=$(grep -oP 'Listening on UDP: +\S+:\K\d+' "$work/log"); do
    kill -0 $server || fail "the server did not start: $(<"$work/log")"
    sleep 0.1
done

# It rests at first: the first frames are slow to draw, and a key that is late is a correction.
printf '90 -\r\n40 right\r\n20 right+up\r\n30 right+fire\r\n30 -\r\n' >"$home/ввод.txt"
for level in meadow ship; do
    # A busy machine can make any key late. Rules that differ would be corrected in every try.
    for try in 1 2 3 4 5; do
        said=$(windows "$home/tickline-client.exe" "localhost:$port" --room $level$try --level $level \
            --name Александр --latency 150 --size 640x360 --fps 30 --net-graph \
            --inputs "$home/ввод.txt" --screenshot "$shots/$level.png")
        [[ $said == *"predicted, with "[1-9]* ]] || break
    done
    [[ $said == *"predicted, with 0 corrections"* ]] || fail "$level: $said"
    file "$shots/$level.png" | grep -q 'PNG image data, 640 x 360' || fail "$level: no screenshot"
    echo "ok: $level is predicted with no corrections at 150 ms, in try $try"
done
grep -q Александр "$work/log" || fail "the player's name did not arrive"

x86_64-w64-mingw32-gcc-posix -I"$home/include" examples/c-client/walker.c "$home/tickline.dll" \
    -static -pthread -o "$home/walker.exe"
said=$(windows "$home/walker.exe" "localhost:$port")
[[ $said == *"draw platformer/player"* ]] || fail "the C example: $said"
echo "ok: the C example plays through tickline.dll"

# With the very objects that the zip's programs are made of.
x86_64-w64-mingw32-g++-posix -std=c++20 -I. -Ibase/include -Isim/include \
    tests/same_bits/{main,collision}.cpp "$cross"/lib{rules,engine}.a "$cross/liblibraries.a" \
    -static -o "$work/hashes.exe"
"$build/tests/bin/tickline-fold" games/ctf/levels/outpost.toml >"$work/outpost.toml"
levels=(games/{platformer,ship}/levels/*.toml "$work/outpost.toml")
"$build/tests/bin/tickline-hashes" save "$work/saved" "${levels[@]}" >"$work/linux.txt"
windows "$work/hashes.exe" save "$work/saved" "${levels[@]}" >"$work/windows.txt"
cmp "$work"/{linux,windows}.txt || fail "the hashes differ"
echo "ok: the same hashes as on Linux, for $(wc -l <"$work/windows.txt") ticks"
