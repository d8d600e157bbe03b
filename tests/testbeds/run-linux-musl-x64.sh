#!/usr/bin/env bash
# Usage: run PROGRAM ARGUMENT...
# Runs a program under musl's loader, with a C++ library that was built for glibc.
export LD_LIBRARY_PATH=${0%/*}/lib DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1
exec "$@"
