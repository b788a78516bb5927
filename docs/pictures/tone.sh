# shellcheck shell=sh
scene hazy.png 360x240 haze=0.6
picture defog -i hazy.png -p defog --compare

scene gateway.raw 360x240 z=-15 linear=1
picture tonemap -i gateway.raw --size 360x240 --format rgbaf32 --transfer linear -p tonemap --compare
