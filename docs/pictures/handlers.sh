# shellcheck shell=sh
scene town.png 360x240
picture adjust -i town.png --compare -p "adjust contrast=1.15 saturation=1.35"
picture blur -i town.png --compare -p "blur sigma=2"

clumen run -i town.png -p "blur sigma=0.6" -o soft.png
picture sharpen -i soft.png --compare -p "sharpen amount=2.5 halo=8"

scene noisy.png 300x200 noise=14
picture chroma-denoise -i noisy.png --compare -p "chroma-denoise sigma=14"

picture isp -i sim: --size 1440x810 -p "isp ! scale width=360" --compare "black-level ! demosaic"
