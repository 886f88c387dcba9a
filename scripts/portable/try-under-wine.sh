#!/bin/sh
# Runs the tests on the zip's Python, and with them those of the zip as a user unpacks it.
set -eu
uv=$1
shift
for program in wine xvfb-run unzip ld; do
    command -v $program >/dev/null && continue
    echo "make test-windows needs $program: sudo apt-get install wine wine64 xvfb xauth unzip binutils" >&2
    exit 1
done
work=$(mktemp -d)
export WINEPREFIX="$work/wine" WINEDEBUG=-all LC_ALL=C.UTF-8
trap 'wineserver -k || true; rm -rf "$work"' EXIT

unzip -q dist/somviewer-windows.zip -d "$work/Łódź & 東京"
cp -Rl "$work/Łódź & 東京/somviewer/python" "$work/python"
rm "$work/python/python311._pth" # some tests set PYTHONPATH
"$uv" pip install -q --python-platform x86_64-pc-windows-msvc --python-version 3.11 \
    --target "$work/python/Lib/site-packages" -r pyproject.toml --extra test

export WINEDLLOVERRIDES='ucrtbase=n,b;mscoree,mshtml=' # the zip's C library, and no offers to download
wineboot --init 2>/dev/null
wineserver --wait
ld -m i386pep --shared --entry 0 scripts/portable/bcryptprimitives.def \
    -o "$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll"
export SOMVIEWER_PORTABLE="Z:$work/Łódź & 東京/somviewer" PYTHONSAFEPATH=1
# `offscreen` has no fonts but these. Wine passes Qt's variables on only with its prefix.
export WINEQT_QPA_FONTDIR="Z:/usr/share/fonts/truetype/dejavu"
export HF_HUB_DISABLE_SYMLINKS=1 # Wine 8 reports success, but makes none
# Python under Wine cannot write to a file that the shell opened, hence the pipe.
# Dask cannot start: it waits for two equal readings of Windows's coarse clock, and Wine's is fine.
xvfb-run -a bash -o pipefail -c 'wine "$@" 2>&1 </dev/null | cat' - "$work/python/python.exe" \
    -m pytest --import-mode=append -p no:cacheprovider -o "testpaths=scripts/portable tests" \
    --ignore tests/test_cluster.py "$@"
