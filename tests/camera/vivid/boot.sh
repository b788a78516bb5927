#!/usr/bin/env bash
# usage: boot.sh WORK_FOLDER PROGRAM
# Runs PROGRAM under Debian's kernel, with the vivid driver loaded, in qemu's software emulation. The kernel's
# package is downloaded and unpacked in WORK_FOLDER, never installed. The guest has no network, and sees this
# machine's files read-only but for WORK_FOLDER/out. For x86-64.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
mkdir -p "$1/out"
work=$(realpath "$1")
program=$(realpath "$2")

"$here/../../../build-aux/install-packages.sh" qemu-system-x86 busybox-static cpio xz-utils

if [[ ! -d $work/kernel ]]; then
    package=$(apt-cache depends linux-image-amd64 | sed -n 's/.*Depends: \(linux-image-.*\)/\1/p')
    (cd "$work" && apt-get download "$package")
    dpkg-deb -x "$work/$package"_*.deb "$work/unpacking"
    mv "$work/unpacking" "$work/kernel"
    rm "$work/$package"_*.deb
fi

root=$work/initramfs
rm -rf "$root"
mkdir -p "$root"/{bin,modules,host}
cp "$(command -v busybox)" "$root/bin/"
cp "$here/init.sh" "$root/init"
printf '%s\n' "$work/out" "$program" "${GTEST_FILTER-*}" >"$root/arguments"

# Copies a module after those that it needs, and lists them in that order.
add_module() {
    local copy=$root/modules/${1//-/_}.ko file needed
    [[ ! -e $copy ]] || return 0
    file=$(find "$work/kernel" -name "${1//[-_]/[-_]}.ko*" -print -quit)
    [[ -n $file ]] || return 0 # It is built in.
    xzcat -f "$file" >"$copy"
    for needed in $(tr '\0' '\n' <"$copy" | grep -a '^depends=' | cut -d= -f2 | tr , ' '); do add_module "$needed"; done
    basename "$copy" >>"$root/modules/order"
}
for module in virtio_pci 9pnet_virtio 9p vivid; do add_module "$module"; done
(cd "$root" && find . | cpio --quiet -o -H newc) >"$work/initramfs.cpio"

rm -f "$work/out/status"
# The processor is old, so that the emulation of vector instructions is not part of the test.
timeout --foreground 1200 qemu-system-x86_64 -accel tcg -cpu Nehalem -smp 1 -m 1024 -nodefaults -no-reboot \
    -display none -serial stdio -kernel "$work"/kernel/boot/vmlinuz-* -initrd "$work/initramfs.cpio" \
    -append 'console=ttyS0 quiet panic=-1 mitigations=off cryptomgr.notests' \
    -virtfs local,path=/,mount_tag=host,security_model=none,readonly=on,multidevs=remap \
    -virtfs "local,path=$work/out,mount_tag=out,security_model=none" </dev/null
[[ $(cat "$work/out/status") == 0 ]]
