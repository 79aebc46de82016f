# shellcheck shell=bash
# Shared by tools/quickstart, tools/test and .ci/run, which source it from the top of the checkout.

# shellcheck disable=SC2034  # the scripts that source this file use the lists
build_packages=(gcc libc6-dev cmake ninja-build pkg-config libinih-dev libcsv-dev libicu-dev libmuparser-dev
    zlib1g-dev libjansson-dev libglib2.0-dev libassimp-dev libode-dev gnuplot-nox)
test_packages=(g++ libcmocka-dev libopenmpi-dev openmpi-bin meshio-tools povray locales groff-base dpkg-dev file gdb
    python3-venv)
if ! grep -qs '^ID.*ubuntu' /etc/os-release; then
    test_packages+=(chromium) # Ubuntu has it only as a snap; without it the browser tests are skipped
fi

as_root() {
    if ((EUID == 0)); then
        "$@"
    elif command -v sudo >/dev/null; then
        sudo "$@"
    else
        echo "That needs root, and there is no sudo. Have those packages installed, then run this again." >&2
        return 1
    fi
}

# install_packages NAME...: installs those that are missing or, without apt, names them.
install_packages() {
    if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
        echo "This system has no apt. What follows needs its counterparts of these Debian packages: $*" >&2
        return
    fi
    local package missing=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "Installing ${missing[*]}" >&2
    # One broken source of packages fails the update, yet need not matter.
    as_root sh -c 'apt-get update -qq; DEBIAN_FRONTEND=noninteractive exec apt-get install -y -qq \
        --no-install-recommends -o DPkg::Lock::Timeout=300 "$@"' apt "${missing[@]}"
}

# The widest of WEIR_VECTOR_SETS that this processor runs.
vector_set_here() {
    if grep -qsw avx512vl /proc/cpuinfo; then echo 3; elif grep -qsw avx2 /proc/cpuinfo; then echo 2; else echo 1; fi
}

# build FOLDER [CMAKE_OPTION...]
build() {
    # Unlike -G, the variable yields to the generator of a folder that is configured already.
    if command -v ninja >/dev/null; then
        export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}
    fi
    cmake -S . -B "$1" --log-level=WARNING "${@:2}"
    cmake --build "$1" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"
}

# python_environment: makes build-python/, with what the Python code's tests and checks need. Two may ask at once.
python_environment() (
    mkdir -p build-python
    exec 9>build-python/lock && flock 9
    cmp -s {tools/python,build-python}/requirements.txt && return
    python3 -m venv build-python
    build-python/bin/pip install --quiet --no-compile --disable-pip-version-check -r tools/python/requirements.txt
    cp tools/python/requirements.txt build-python
)

# run_tests FOLDER [CTEST_OPTION...]
run_tests() {
    XDG_CACHE_HOME=$PWD/$1/cache ctest --test-dir "$1" --parallel "${CTEST_PARALLEL_LEVEL:-$(nproc)}" \
        --output-on-failure --no-tests=error "${@:2}"
}
