#!/usr/bin/env bash
# usage: inputs.sh common|PAGE
#
# Makes, here, the files that the manual's commands read: those that all pages get, or the further ones of one page.
# Clips are all 4:2:0 with centred chroma, and Bayer data all rggb10, so that pages share kernels.
set -euo pipefail

ffmpeg() { command ffmpeg -nostdin -y -v error "$@"; }

# usage: copy FILE NAME...
copy() {
    local name
    for name in "${@:2}"; do cp "$1" "$name"; done
}

# usage: scene FILE WIDTH HEIGHT KEY=VALUE...
scene() {
    "${builddir:?}/tools/scene/clumen-scene" "width=$2" "height=$3" "${@:4}" |
        clumen run -i - --size "$2x$3" --format rgbaf32 -o "$1"
}

# usage: bytes COUNT NUMBER
bytes() {
    local i escape
    for ((i = 0; i < $1; ++i)); do
        printf -v escape '\\x%02x' $(($2 >> 8 * i & 255))
        printf %b "$escape"
    done
}

# Wraps 64x48 rggb10 in an uncompressed DNG. A field is a tag, a type, a count and four bytes of values.
dng() {
    local size=$((64 * 48 * 2)) field tag type count value
    local fields=('254 4 1 0' '256 3 1 64' '257 3 1 48' '258 3 1 16' '259 3 1 1' '262 3 1 32803' '271 2 2 65'
        '273 4 1 8' '277 3 1 1' '278 3 1 48' "279 4 1 $size" '33421 3 2 0x20002' '33422 1 4 0x2010100'
        '50706 1 4 0x101' '50714 3 1 64' '50717 3 1 1023')
    printf 'II*\0'
    bytes 4 $((8 + size))
    cat
    bytes 2 ${#fields[@]}
    for field in "${fields[@]}"; do
        read -r tag type count value <<<"$field"
        bytes 2 "$tag" && bytes 2 "$type" && bytes 4 "$count" && bytes 4 "$value"
    done
    bytes 4 0
}

# usage: camera NAME X Z YAW
camera() {
    echo "{\"name\": \"$1\", \"size\": [64, 48], \"lens\": {\"model\": \"equidistant\", \"fov\": 190},
        \"position\": [$2, -1, $3], \"rotation\": {\"yaw\": $4, \"pitch\": -30}}"
}

case $1 in
common)
    cp -R "${srcdir:?}/examples" .
    chmod -R u+w examples
    ffmpeg -f lavfi -i testsrc2=size=64x48:rate=30:duration=0.4 -chroma_sample_location center in.mp4 \
        -frames:v 3 -chroma_sample_location center left.mp4 \
        -frames:v 1 photo.png -frames:v 1 desk.jpg -frames:v 1 -s 128x96 webcam.jpg -frames:v 1 -pix_fmt gray mask.png
    copy left.mp4 {right,front,back,b,night,harbour,walk,drive,wide}.mp4 in.mov
    copy photo.png {first,second}.png
    clumen run -i sim: --size 64x48 -p '' -o capture.raw
    copy capture.raw {shot,frame}.raw
    dng <capture.raw >photo.dng
    copy photo.dng {shot,backlit}.dng
    echo '{"format": "clumen-tuning", "version": 1, "levels": {"bits": 10, "black": 64}}' | tee imx219.json >my.json
    printf '%s\n' 'resolution: [960, 640]' 'K: [302, 0, 497, 0, 321, 331, 0, 0, 1]' 'D: [-0.04, 0.02, -0.02, 0.008]' >front.yaml
    mkdir include
    echo '#define HALF (TAPS / 2)' >include/taps.h
    echo 'kernel void fill(global int* out) { *out = TAPS; }' >filters.cl
    printf '#include "config.h"\n' | cat - filters.cl >blur.cl
    printf '#include "taps.h"\nint half_width(void) { return HALF; }\n' >helpers.cl
    echo 'kernel void scale(global float* values, float gain) { values[get_global_id(0)] *= gain + BIAS; }' >scale.cl
    ;;
README)
    scene dual-fisheye.mp4 192 96 fisheye=2 fov=200 pitch=0 frames=2
    ;;
calibration)
    clumen run -i sim:temperature=2850 -p '' -o lamp.raw
    clumen run -i sim:temperature=6500 -p '' -o daylight.raw
    head -c $((1920 * 1080 * 2)) /dev/zero | tr '\0' '\2' >diffuser.raw
    ;;
command)
    head -c $((64 * 48 * 3)) /dev/zero >a.raw
    ;;
gstreamer)
    head -c $((1920 * 1080 * 2)) /dev/zero | tr '\0' '\2' >capture.raw
    ;;
lenses)
    # A board of 8x6 squares, 14 squares away, tilted to the left, to the right, up and down.
    ffmpeg -f lavfi -i "nullsrc=size=320x240,format=gray,geq='
        st(0, 0.5 - mod(N, 2)); st(1, (X - 160) / 320); st(2, (Y - 120) / 320); st(3, ld(1 + gte(N, 2)));
        st(3, 14 / (1 - ld(3) * tan(ld(0))));
        st(1, ld(1) * ld(3) / if(lt(N, 2), cos(ld(0)), 1)); st(2, ld(2) * ld(3) / if(lt(N, 2), 1, cos(ld(0))));
        230 - 200 * lt(abs(ld(1)), 4) * lt(abs(ld(2)), 3) * mod(floor(ld(1)) + floor(ld(2)), 2)',gblur=0.8" \
        -frames:v 4 -q:v 2 board%d.jpg
    ;;
luts)
    printf '%s\n' 'LUT_3D_SIZE 2' {0,1}' '{0,1}' '{0,1} | tee film.cube >hlg_to_709.cube
    ffmpeg -i left.mp4 -color_trc arib-std-b67 -color_primaries bt2020 -colorspace bt2020nc hlg.mov
    ;;
stabilize)
    printf '%s\n' time,gx,gy,gz 0.{00..99},0.01,0.02,0 >gyro.csv
    ;;
stitch)
    scene dual.mp4 192 96 fisheye=2 fov=200 pitch=0
    for view in a=0 b=120 c=240; do scene "${view%=*}.mp4" 128 128 fisheye=1 fov=150 pitch=0 "yaw=${view#*=}"; done
    ;;
surround)
    echo "{\"format\": \"clumen-rig\", \"version\": 1, \"cameras\":
        [$(camera front 0 2 0), $(camera back 0 -2 180), $(camera left -1 0 -90), $(camera right 1 0 90)]}" >rig.json
    ffmpeg -f lavfi -i color=gray:size=960x640 -frames:v 1 front.png
    cp front.png back.png
    cp front.yaml back.yaml
    ;;
tonemap)
    ffmpeg -i left.mp4 -frames:v 1 render.exr \
        -c:v ffv1 -pix_fmt yuv420p10le -color_trc smpte2084 -color_primaries bt2020 -colorspace bt2020nc hdr10.mkv
    ;;
esac
