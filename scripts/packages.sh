# The Debian packages that each task needs, and how they get installed. Sourced by ./dev and the
# container build.

server_packages=(g++ cmake ninja-build pkg-config libboost-dev libflatbuffers-dev
    flatbuffers-compiler libspdlog-dev libfmt-dev libcli11-dev libtomlplusplus-dev libsodium-dev
    libzstd-dev libxxhash-dev nlohmann-json3-dev libutfcpp-dev libcpp-jwt-dev libssl-dev
    prometheus-cpp-dev liburiparser-dev libutf8proc-dev libpugixml-dev zlib1g-dev
    libcurl4-openssl-dev libxdp-dev libbpf-dev)
# The compiler of the game's module for browsers.
wasm_packages=(clang-19 lld-19 wasi-libc libc++-19-dev-wasm32 libc++abi-19-dev-wasm32
    libclang-rt-19-dev-wasm32 gzip)
build_packages=("${server_packages[@]}" "${wasm_packages[@]}" libsfml-dev libxcb1-dev
    libfreetype-dev xfonts-efont-unicode catch2 python3)
# A Node.js from elsewhere will do, and Debian's npm brings hundreds of packages.
command -v npm >/dev/null || build_packages+=(nodejs npm)
test_packages=(xvfb xauth xdotool libgl1-mesa-dri chromium firefox-esr curl python3-yaml
    python3-jsonschema python3-jwt dpkg-dev file iproute2 util-linux jq faketime tiled openssl
    etcd-server ethtool)
clang_packages=(clang-19 lld-19 libclang-rt-19-dev llvm-19)
lint_packages=(clang-format-19 clang-tidy-22 flake8 mypy git)
arm_packages=(g++-aarch64-linux-gnu qemu-user)
windows_packages=(g++-mingw-w64-x86-64-posix dpkg-dev)
wine_packages=(wine wine64 xvfb xauth libgl1-mesa-dri file)
bench_packages=(libenet-dev libbenchmark-dev curl iproute2)

# refuse_old_system OS_RELEASE_FILE
refuse_old_system() (
    [[ -r $1 ]] || return 0
    source "$1"
    local major=${VERSION_ID:-99}
    case ${ID:-} in
    debian) ((${major%%.*} >= 12)) && return ;;
    ubuntu) ((${major%%.*} >= 24)) && return ;;
    *) return 0 ;;
    esac
    echo "Tickline cannot be built on $PRETTY_NAME, whose CMake and libraries are too old." \
        "Use Debian 12 or later, or a container of it." >&2
    return 1
)

install_packages() {
    refuse_old_system /etc/os-release || return
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian or Ubuntu, so nothing is installed. You need the like of: $*" >&2
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) =~ (^|$'\n')installed ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "There is no sudo here. As root, run: apt-get install ${missing[*]}" >&2
            return 1
        fi
        as_root=(sudo)
    fi
    echo "Installing ${missing[*]}" >&2
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2 || return
    # Its package starts a service. The tests and `./dev cluster` start their own etcd.
    if [[ " ${missing[*]} " == *" etcd-server "* && -d /run/systemd/system ]]; then
        "${as_root[@]}" systemctl disable --now etcd >&2 || true
    fi
}
