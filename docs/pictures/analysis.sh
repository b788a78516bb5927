# shellcheck shell=sh disable=SC2154
scene town.png 360x240 portraits=1 fov=55 pitch=-3
faces="analyze analyzer=$build/plugins/analyzers/.libs/faces.so"
picture overlay -i town.png --compare "$faces ! overlay" -p "$faces ! overlay style=pixelate"
