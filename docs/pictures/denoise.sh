# shellcheck shell=sh
scene noisy.png 360x240 noise=20
picture denoise -i noisy.png --compare -p "denoise quality=best"

scene noisy.y4m 360x240 noise=20 frames=16 pan=0.3
picture temporal-denoise -i noisy.y4m --compare -p temporal-denoise
