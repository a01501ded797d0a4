#!/usr/bin/env bash
# clang-format and clang-tidy over all code. Needs build/ configured, with its schemas compiled.
set -euo pipefail
cd "$(dirname "$0")/.."

git ls-files -z --cached --others --exclude-standard '*.cpp' '*.hpp' '*.c' '*.h' |
    xargs -0 clang-format-19 --dry-run --Werror

# Most of clang-tidy's time goes into system headers, so it reads each folder as one unity file.
run-clang-tidy-19 -quiet -p build -j "$(nproc)" -config-file .clang-tidy \
    -extra-arg=-Wno-unknown-warning-option -extra-arg=-Wno-error 2>&1 |
    { grep -vE '^([0-9]+ warnings? generated|\[ ?[0-9]+/[0-9]+\]|$)' || true; }
