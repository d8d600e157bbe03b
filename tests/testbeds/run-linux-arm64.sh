#!/usr/bin/env bash
# Usage: run PROGRAM ARGUMENT...
# Runs an Arm64 program under qemu. To let that program start others, qemu is registered with the
# kernel, in a namespace of its own. That needs Linux 6.7. Programs of one namespace can debug each
# other, so a whole run of the tests goes through this script, and later calls find it set up.
set -eu
bed=${0%/*}
registry=/proc/sys/fs/binfmt_misc

if [ "${1-}" = --register ]; then
    shift
    mount -t binfmt_misc none $registry
    # The ELF header of a 64-bit, little-endian program or library for AArch64.
    magic='\x7fELF\x02\x01\x01\x00\x00\x00\x00\x00\x00\x00\x00\x00\x02\x00\xb7\x00'
    mask='\xff\xff\xff\xff\xff\xff\xff\x00\xff\xff\xff\xff\xff\xff\xff\xff\xfe\xff\xff\xff'
    echo ":ilk-arm64:M::$magic:$mask:$bed/qemu/usr/bin/qemu-aarch64:FP" >$registry/register
elif [ ! -e $registry/ilk-arm64 ]; then
    exec unshare --map-root-user --mount "$0" --register "$@"
fi

# Emulating the newest processor's pointer authentication would double the time of each test.
export QEMU_LD_PREFIX=$bed/sysroot QEMU_CPU=neoverse-n1 QEMU_SET_ENV=LD_PRELOAD=$bed/real_proc.so
export DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1
exec "$@"
