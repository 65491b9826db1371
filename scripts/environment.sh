# Shared by ./install and ./test, which set $top to the clone.
# PYTHON chooses the interpreter, and REMIT_VENV where the virtual environment goes.

venv=${REMIT_VENV:-$top/.venv}
case $venv in /*) ;; *) venv=$PWD/$venv ;; esac

fail() {
    printf '%s\n' "$*" >&2
    exit 2
}

is_new_enough() {
    "$1" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null
}

find_python() {
    if [ -n "${PYTHON:-}" ]; then
        python=$PYTHON
        is_new_enough "$python" || fail "PYTHON=$PYTHON is not a working Python 3.11 or later."
        return
    fi
    for python in python3 python3.14 python3.13 python3.12 python3.11 python; do
        is_new_enough "$python" && return
    done
    fail "Remit needs Python 3.11 or later. Install it, or name it: PYTHON=/path/to/python3 $0"
}

require_ensurepip() {
    "$1" -c 'import ensurepip' 2>/dev/null && return
    minor=$("$1" -c 'import sys; print(sys.version_info.minor)')
    fail "This Python cannot make virtual environments." \
        "On Debian and Ubuntu: sudo apt install python3.$minor-venv"
}

make_environment() {
    if is_new_enough "$venv/bin/python"; then
        [ -z "${PYTHON:-}" ] || [ "$("$PYTHON" -V 2>&1)" = "$("$venv/bin/python" -V)" ] ||
            fail "$venv was made with another Python. Delete it, or set REMIT_VENV to a new folder."
        "$venv/bin/python" -c 'import pip' 2>/dev/null && return
        require_ensurepip "$venv/bin/python" # uv makes environments without pip
        "$venv/bin/python" -m ensurepip >/dev/null
        return
    fi
    find_python
    require_ensurepip "$python"
    # Clear only what is surely a virtual environment, here a broken one.
    if [ -f "$venv/pyvenv.cfg" ]; then
        "$python" -m venv --clear "$venv"
    else
        "$python" -m venv "$venv"
    fi
}

# A minor upgrade of Python leaves the environment without packages. If the command still finds
# Remit's own, it can say to reinstall.
point_command_at_clone() {
    "$venv/bin/python" - "$venv/bin/remit" "$top/src" <<'END'
import pathlib, sys
command, line = pathlib.Path(sys.argv[1]), b"from remit.cli import"
command.write_bytes(command.read_bytes().replace(line, b"sys.path.append(%a)\n" % sys.argv[2] + line))
END
}

# install_remit [EXTRA]. It is quick when the clone's place, Python and dependencies have not changed.
install_remit() {
    case $(uname -s) in
    MINGW* | MSYS* | CYGWIN*) fail "Remit does not run on native Windows. It needs WSL." ;;
    esac
    make_environment
    stamp=$venv/remit-installed${1:+-$1}
    wanted="$top $("$venv/bin/python" -V) $(cksum <"$top/pyproject.toml")"
    [ -x "$venv/bin/remit" ] && [ "$(cat "$stamp" 2>/dev/null)" = "$wanted" ] && return
    printf 'Installing Remit into %s\n' "$venv" >&2
    # An older pip writes a `remit` command that imports `re`, which slows every start.
    "$venv/bin/python" -m pip install --quiet --disable-pip-version-check 'pip>=25.2'
    (cd "$top" && "$venv/bin/python" -m pip install --quiet --disable-pip-version-check \
        --editable ".${1:+[$1]}")
    point_command_at_clone
    printf '%s\n' "$wanted" >"$stamp"
}
