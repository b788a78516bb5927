# shellcheck shell=bash
# The start of each page's script: checks for the blocks that are not commands, and stand-ins for programs.
: "${page:?}" "${real_clumen:?}" "${builddir:?}"
# Inside a function here, the page's line is that of the outermost call.
trap 'echo "$page:$((${#BASH_LINENO[@]} > 1 ? BASH_LINENO[-2] : LINENO)): failed: $BASH_COMMAND" >&2' ERR

check_pipeline() {
    local line
    while read -r line; do clumen plan -i sim: -p "$line"; done
}

check_json() {
    cat >block.json
    if grep -q '"clumen-rig"' block.json; then
        "$real_clumen" plan -i /dev/zero --size 1280x720 --format i420 -p 'dewarp rig=block.json camera=front'
    else
        clumen plan -i sim: -p 'isp tuning=block.json'
    fi
}

# A compiler's name may have several words.
# shellcheck disable=SC2086
cc() { command $CC -Wall -Werror "$@"; }
# shellcheck disable=SC2086
g++() { command $CXX -Wall -Werror "$@"; }
pkg-config() { command "$PKG_CONFIG" "$@"; }

mpv() { grep -ac FRAME; }
ffplay() { mpv; }

# Sources give a few small frames, cameras are the stand-in, and nothing is shown.
gst-launch-1.0() {
    local word words=()
    for word; do
        case $word in
        videotestsrc | v4l2src) words+=(videotestsrc num-buffers=3 ! 'video/x-raw,format=I420,width=64,height=48') ;;
        clumensrc) words+=(clumensrc num-buffers=3) ;;
        device=/dev/video0) words+=(device=/dev/video2) ;;
        video/x-bayer,framerate=*) words+=("$word,format=rggb10le") ;;
        clumenisp)
            [[ $1 != clumensrc || $* == *x-bayer* ]] || words+=('video/x-bayer,format=rggb10le' !)
            words+=(clumenisp)
            ;;
        autovideosink) words+=(fakesink) ;;
        *) words+=("${word//width=1280/width=128}") ;;
        esac
    done
    FAKE_CAMERA=jpeg=webcam.jpg timeout 300 env LD_PRELOAD="$builddir/tests/camera/.libs/fake-camera.so" \
        gst-launch-1.0 "${words[@]}"
}
