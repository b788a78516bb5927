# shellcheck shell=sh
scene dual.png 1440x720 fisheye=2 fov=200 pitch=0 portraits=1
picture stitch -i dual.png --compare -p "stitch fov=200 width=720 ! scale width=440"
