# shellcheck shell=bash
# The offer of an OpenCL driver for the GPU that OpenGL is on. Sourced, after system.sh.

# Asks the doctor of program $1 what is missing, and then the user. It does so once, on a terminal:
# the file $2 records that, and holds the value of RUSTICL_ENABLE that the user agreed to.
offer_gpu_driver() {
    local millrace=$1 answer=$2 diagnosis advice command rusticl reply
    if [ -e "$answer" ] || [ ! -t 0 ] || [ ! -t 2 ]; then return; fi
    # The doctor fails if there is no device at all, but still reports.
    diagnosis=$("$millrace" doctor --quick --json 2>/dev/null </dev/null) || true
    field() { sed -n "/\"gpu_driver\": {/,/}/s/^ *\"$1\": \"\(.*\)\",*$/\1/p" <<<"$diagnosis"; }
    advice=$(field advice) command=$(field command) rusticl=$(field rusticl_enable)

    : >"$answer"
    [ -n "$advice" ] || return 0
    say "$advice"
    [ -n "$command$rusticl" ] || return 0
    [ "$(id -u)" != 0 ] || command=${command#sudo }
    # Keys that were pressed during the build are no answer.
    while read -r -s -n 1 -t 0.05; do :; done
    local deed=${command:+run \`$command\`}${command:+${rusticl:+ and }}${rusticl:+set RUSTICL_ENABLE}
    read -r -p "Shall this script $deed? [y/N] " reply || true
    if [[ ${reply:-} != [yY]* ]]; then
        say "To be asked again, delete $answer"
    elif $command; then
        echo "$rusticl" >"$answer"
    else
        say "The driver was not installed. To be asked again, delete $answer"
    fi
}

# Switches Mesa's driver on, if the answer in the file $1 says so and the user has set nothing else.
enable_gpu_driver() {
    local rusticl
    rusticl=$(cat "$1" 2>/dev/null) || true
    [ -z "$rusticl" ] || export RUSTICL_ENABLE=${RUSTICL_ENABLE-$rusticl}
}
