#!/usr/bin/env bash
# Usage: run PROGRAM ARGUMENT...
# Runs a Windows program under Wine, where the drive Z: is this system's root folder.
bed=${0%/*}
wine=$bed/wine/usr/lib/wine
export WINEPREFIX=$bed/prefix WINEDEBUG=${WINEDEBUG:--all} LC_ALL=C.UTF-8
export WINEPATH=Z:${bed//\//\\}\\dotnet
export DOTNET_ROOT=$WINEPATH

# Wine's services would inherit the first program's output, and hold a pipe open for as long as they
# live. So they are started apart. Without those two DLLs, Wine offers no downloads.
start_services() {
    mkdir -p "$WINEPREFIX"
    flock 9 && env -u TMPDIR setsid "$wine/wineserver" --persistent=60 9>&- &&
        WINEDLLOVERRIDES='mscoree=;mshtml=' env -u TMPDIR setsid "$wine/wine64" wineboot 9>&-
}
start_services 9>"$bed/lock" </dev/null >/dev/null 2>&1
unset TMPDIR
# The desktop would be started on demand, and would hold the program's output open likewise.
export WINEDLLOVERRIDES=explorer.exe=d
exec "$wine/wine64" "$@"
