#!/bin/busybox sh
# shellcheck shell=sh
# The guest's only process. boot.sh puts it in the initramfs.
/bin/busybox --install -s /bin
{ read -r out && read -r program && read -r filter; } </arguments

# Three cameras, each with a webcam's input and a TV's: single-planar, multi-planar, and one to unplug.
while read -r module; do
    if [ "$module" = vivid.ko ]; then
        insmod /modules/vivid.ko n_devs=3 node_types=1,1,1 multiplanar=1,2,1 num_inputs=2,2,2 input_types=4,4,4
    else
        insmod "/modules/$module"
    fi
done </modules/order

mount -t 9p -o ro,trans=virtio,cache=loose,msize=512000 host /host
mount -t proc proc /host/proc
mount -t sysfs sysfs /host/sys
mount -t devtmpfs devtmpfs /host/dev
mount -t 9p -o trans=virtio,cache=mmap,msize=512000 out "/host$out"
mkdir -p /host/dev/shm

PATH=/usr/bin:/bin TMPDIR=/dev/shm CLUMEN_CACHE_DIR="$out/kernels" POCL_CACHE_DIR="$out/pocl" \
    chroot /host "$program" --gtest_filter="$filter" --gtest_color=no
echo $? >"/host$out/status"
sync
poweroff -f
