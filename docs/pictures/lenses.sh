# shellcheck shell=sh
# docs/lenses.md and docs/surround.md.

scene fisheye.png 720x480 fisheye=1 fov=150
picture dewarp -i fisheye.png --compare \
    -p 'scale width=360 ! dewarp lens-fov=150 lens-circle=179.5,119.5,180 fov=100 method=bicubic'

cameras=
# usage: camera NAME X Z YAW
camera() {
    scene "$1.png" 720x720 fisheye=1 fov=190 "x=$2" y=1 "z=$3" "yaw=$4" pitch=-30
    cameras="$cameras${cameras:+,}{\"name\": \"$1\", \"size\": [720, 720], \"position\": [$2, -1, $3],
        \"lens\": {\"model\": \"equidistant\", \"fov\": 190}, \"rotation\": {\"yaw\": $4, \"pitch\": -30}}"
}
camera front 0 2 0
camera back 0 -2 180
camera left -0.95 0.6 -90
camera right 0.95 0.6 90
echo "{\"format\": \"clumen-rig\", \"version\": 1, \"cameras\": [$cameras]}" >rig.json
picture surround -i front.png -i back.png -i left.png -i right.png \
    -p 'surround rig=rig.json view=bowl pan=25 tilt=-24 width=1440 height=720 ! scale width=720'
