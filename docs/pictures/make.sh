#!/bin/sh
# Makes the docs' pictures from the project's own scenes.
#
#     docs/pictures/make.sh BUILD_FOLDER [TOPIC...]
#
# Each TOPIC.sh beside this file is the recipes of one page; with no topic, all are run. A recipe runs in an
# empty folder, and has `clumen`, `scene` and `picture` below, `$build`, and `$pictures` for this folder.
set -eu

[ $# -ge 1 ] || { echo "usage: $0 BUILD_FOLDER [TOPIC...]" >&2; exit 2; }
build=$(cd "$1" && pwd)
shift
pictures=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
largest=48000

clumen() {
    "$build/tools/clumen" "$@"
}

# scene FILE WxH [KEY=NUMBER...]
#
# Draws a town square by a lake (tools/scene/) into FILE, of any type that clumen writes. With linear=1 it is
# unclipped light: name it .raw, and read it with `--size WxH --format rgbaf32 --transfer linear`.
#
#   x= y= z=            The camera's place in metres: 0, 1.9, 0. z=-15 is deep in a dark gateway.
#   yaw= pitch= roll=   Degrees right, up and clockwise: 0, 4, 0.
#   fov=                Degrees across the picture, or across a fisheye's circle: 75.
#   barrel=             Barrel distortion, such as 0.3.
#   fisheye=            1 for an equidistant circle as wide as the picture, 2 for a front and a back one.
#   panorama=1          Equirectangular.
#   frames= pan= shake= A clip, and its degrees of steady turn and of random tremor a frame.
#   haze=               The share of light that 30 metres of air scatter, such as 0.5.
#   portraits=1         Two faces stand in the square.
#   light=              Stops brighter.
#   noise=              Gaussian noise in each of R, G and B, in 8-bit codes.
scene() {
    scene_file=$1 scene_size=$2
    shift 2
    "$build/tools/scene/clumen-scene" "width=${scene_size%x*}" "height=${scene_size#*x}" "$@" >"$work/scene.raw"
    case " $* " in
    *" linear=1 "*) mv "$work/scene.raw" "$scene_file" ;;
    *) clumen run -i "$work/scene.raw" --size "$scene_size" --format rgbaf32 -o "$scene_file" ;;
    esac
}

# picture NAME ARGUMENTS...
#
# Writes the last frame of `clumen run ARGUMENTS...` to NAME.jpg here, at the best quality that is small
# enough. Two 360x240 halves, from --compare, suit a page.
picture() {
    picture_file=$pictures/$1.jpg
    shift
    rm -f "$work"/frame*.png
    clumen run "$@" --out-format rgb --out-transfer srgb -o "$work/frame%04d.png"
    for last in "$work"/frame*.png; do :; done
    for quality in 2 3 4 5 6 8 10 13 16; do
        clumen run -i "$last" -o "$work/picture.jpg" --codec-option "q=$quality"
        if [ "$(wc -c <"$work/picture.jpg")" -le $largest ]; then
            cp "$work/picture.jpg" "$picture_file"
            return
        fi
    done
    echo "$0: $picture_file would be over $largest bytes; make it smaller" >&2
    exit 1
}

if [ $# -eq 0 ]; then
    for recipes in "$pictures"/*.sh; do
        [ "$recipes" = "$pictures/make.sh" ] || set -- "$@" "$(basename "$recipes" .sh)"
    done
fi
for topic; do
    cd "$(mktemp -d "$work/XXXXXX")"
    # shellcheck source=/dev/null
    . "$pictures/$topic.sh"
done
