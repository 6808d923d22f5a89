# shellcheck shell=bash disable=SC2034
# What the other scripts need from the system. Sourced, from the repository's root.
#
# A need is "KIND:THING:PACKAGE": a program on the PATH, a library that the linker knows, or a
# pattern for a file, and the Debian package that has it.

NEEDS_TO_RUN=(
    program:cc:build-essential
    library:libOpenCL.so.1:ocl-icd-libopencl1
    library:libGL.so.1:libgl1
    library:libEGL.so.1:libegl1
    library:libEGL_mesa.so.0:libegl-mesa0
    'file:/usr/lib*/{,*/}dri/swrast_dri.so:libgl1-mesa-dri'
    library:libX11-xcb.so.1:libx11-xcb1
    library:libXcursor.so.1:libxcursor1
    library:libXi.so.6:libxi6
    library:libxkbcommon-x11.so.0:libxkbcommon-x11-0
)
NEEDS_FOR_XVFB=(program:Xvfb:xvfb program:xvfb-run:xvfb program:xauth:xauth)
NEED_POCL='file:/etc/OpenCL/vendors/pocl*.icd:pocl-opencl-icd'
NEED_VENV='file:/usr/lib*/python3*/ensurepip:python3-venv'

say() { echo "$*" >&2; }

die() {
    say "error: $*"
    exit 1
}

is_met() {
    local kind thing
    IFS=: read -r kind thing _ <<<"$1"
    case $kind in
    program) command -v "$thing" >/dev/null ;;
    library) PATH=$PATH:/sbin:/usr/sbin ldconfig -p 2>/dev/null | grep -F "$thing (" >/dev/null ;;
    file) [ -n "$(eval ls -d "$thing" 2>/dev/null)" ] ;;
    esac
}

# Installs whatever is missing, on Debian and its kin. Elsewhere it says what that is.
provide() {
    if [ "$(uname -s)" != Linux ]; then return; fi
    local need things=() packages=()
    for need; do
        is_met "$need" && continue
        things+=("$(cut -d: -f2 <<<"$need")")
        case " ${packages[*]} " in *" ${need##*:} "*) ;; *) packages+=("${need##*:}") ;; esac
    done
    if [ ${#packages[@]} = 0 ]; then return; fi

    if ! command -v apt-get >/dev/null; then
        say "These seem to be missing: ${things[*]}"
        say "Debian has them in: ${packages[*]}. Install your system's equivalents if what follows fails."
        return
    fi
    local as_root=()
    if [ "$(id -u)" != 0 ]; then
        command -v sudo >/dev/null || die "as root, run: apt-get install ${packages[*]}"
        as_root=(sudo)
    fi
    say "Installing the missing packages: ${packages[*]}"
    # One broken source should not stop an installation from the others.
    "${as_root[@]}" apt-get update -qq >&2 || true
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
        -o DPkg::Lock::Timeout=300 "${packages[@]}" >/dev/null
}

require_rust() {
    PATH=$PATH:${CARGO_HOME:-$HOME/.cargo}/bin
    command -v cargo >/dev/null ||
        die "Rust $(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml) or later is needed: see https://rustup.rs"
}

# Whether Rust has its standard library for each of these targets.
has_std() {
    local target
    for target; do
        [ -d "$(rustc --print target-libdir --target "$target")" ] || return 1
    done
}

# Installs these packages from conda-forge in a folder, unless it has them already.
provide_conda() {
    local folder=$1
    shift
    [ "$(cat "$folder/provided" 2>/dev/null)" = "$*" ] && return
    command -v micromamba >/dev/null || die "micromamba is needed, to get $* from conda-forge"
    say "Installing $* from conda-forge, in $folder"
    micromamba create -q -y -p "$folder" -c conda-forge "$@" >&2
    echo "$*" >"$folder/provided"
}

# Makes a folder a Python environment with the packages that a requirements file lists.
provide_python() {
    cmp -s "$2" "$1/requirements.txt" && return
    python3 -m venv --clear "$1"
    "$1/bin/pip" install --quiet --disable-pip-version-check --requirement "$2"
    cp "$2" "$1/requirements.txt"
}

# Runs a command on a virtual display of its own.
under_xvfb() {
    env -u WAYLAND_DISPLAY xvfb-run --auto-servernum --server-args='-screen 0 1920x1080x24 -noreset' "$@"
}
