#!/usr/bin/env bash
# Run the tests on Windows Python under Wine:  evidence/windows.sh FOLDER [PYTEST_ARGUMENT...]
# FOLDER keeps the set-up between runs. It needs uv, micromamba, and Debian's wine64, wine and
# gcc-mingw-w64-x86-64-win32.
set -euo pipefail
mkdir -p "$1"
home=$(realpath "$1")
shift
cd "$(dirname "$0")/.."
export WINEPREFIX=$home/prefix WINEDEBUG=-all WINEDLLOVERRIDES='mscoree=;mshtml=' LANG=C.UTF-8
export WINEPATH="Z:$home/python;Z:$home/python/Library/bin"

if [ ! -e "$home/ready" ]; then
    micromamba create --quiet --yes --prefix "$home/python" --platform win-64 -c conda-forge python=3.12
    rm -rf "$home/python/lib" "$home/python/bin" # Wine would confuse the first with Lib.
    rm -f "$home/python/DLLs/_wmi.pyd"           # Wine 8 aborts in it, and Python needs none.
    wineboot --init
    wine winecfg -v win10
    # Wheels that are built from Rust import one function from a library that Wine 8 lacks.
    x86_64-w64-mingw32-gcc -shared -x c - -ladvapi32 \
        -o "$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll" <<'C'
#include <windows.h>
#include <ntsecapi.h>
__declspec(dllexport) BOOL WINAPI ProcessPrng(BYTE *bytes, SIZE_T count) {
    return RtlGenRandom(bytes, (ULONG)count);
}
C
    touch "$home/ready"
fi

# uv can choose packages for another platform, where pip would go by this one's markers.
uv build --quiet --wheel --clear --out-dir "$home/wheel"
uv pip install --quiet --target "$home/python/Lib/site-packages" --python-platform windows \
    --python-version 3.12 --reinstall-package docx2md "$(ls "$home"/wheel/*.whl)[test]"
rm -rf "$home"/python/Lib/site-packages/{numpy,markitdown} # Wine 8 aborts in numpy, which the other needs.

# Wine needs all three streams to be pipes or files. Many tests start Python, which is slow to
# compile its library each time.
wine "$home/python/python.exe" -m compileall -qq "Z:$home/python/Lib" </dev/null 2>&1 | cat || true
wine "$home/python/python.exe" -m pytest -p no:cacheprovider "$@" </dev/null 2>&1 | cat
