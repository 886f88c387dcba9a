#!/bin/sh
# Checks the Python version and, on Debian or Ubuntu, installs what Qt and venv still lack.
set -eu
python=${1:-python3}

if ! "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
    echo "somviewer needs Python 3.11 or newer. Name one: make run PYTHON=python3.12" >&2
    exit 1
fi
command -v apt-get >/dev/null || exit 0

present=$(PATH="$PATH:/sbin:/usr/sbin" ldconfig -p)
missing=$(grep -v '^#' resources/system-libraries.txt | while read -r library package; do
    case $present in *"$library "*) ;; *) printf ' %s' "$package" ;; esac
done)
if [ -z "$(find /usr/share/fonts -name '*.[ot]t[fc]' 2>/dev/null | head -n 1)" ]; then
    missing="$missing fonts-dejavu-core"
fi
if ! "$python" -c 'import ensurepip' 2>/dev/null; then
    missing="$missing $("$python" -c 'import sys; print("python%d.%d-venv" % sys.version_info[:2])')"
fi
[ -n "$missing" ] || exit 0

[ "$(id -u)" -eq 0 ] && sudo= || sudo="sudo "
echo "Installing missing system packages:"
echo "  ${sudo}apt-get update && ${sudo}apt-get install -y --no-install-recommends$missing"
${sudo}apt-get update -qq || true # one broken source need not stop the install
${sudo}env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
