#!/usr/bin/env bash
# The checks of C++ and Python. Needs build/ configured, with its schemas compiled.
set -euo pipefail
cd "$(dirname "$0")/.."

sources() { git ls-files --cached --others --exclude-standard "$@"; }

mapfile -t native < <(sources '*.cpp' '*.hpp' '*.c' '*.h')
clang-format-19 --dry-run --Werror "${native[@]}"
if grep -n 'include <fmt/core\.h>' "${native[@]}"; then
    echo "Include <fmt/format.h> there: since fmt 12.2, <fmt/core.h> has no fmt::format." >&2
    exit 1
fi

mapfile -t exempt < <(sed '/^#/d; s/^/:!/' scripts/unchecked_python.txt)
for file in $(sources '*.py' "${exempt[@]}"); do
    flake8 "$file"
    # One at a time, since scripts in different folders share names.
    [[ /$file == */tests/* ]] || mypy --no-error-summary "$file"
done

# Most of clang-tidy's time goes into system headers. So it reads each folder as one unity file, and
# is version 22, which only parses them.
run-clang-tidy-22 -quiet -p build -j "$(nproc)" -config-file .clang-tidy \
    -extra-arg=-Wno-unknown-warning-option -extra-arg=-Wno-error 2>&1 |
    { grep -vE '^([0-9]+ warnings? generated|\[ *[0-9]+/[0-9]+\]|$)' || true; }
