#!/usr/bin/env bash
# Stands on the PATH as `clumen`, and makes a job small. It replaces only values that are well formed.
# All Bayer data becomes rggb10, since each other layout would cost a compile. Cameras are the stand-in.
set -euo pipefail
job=" $* "
words=()
flag=
for word; do
    case $flag=$word in
    --size=[1-9]*x[1-9]*) [[ $1 == calibrate ]] || word=64x48 ;;
    --format=*) [[ ! $word =~ ^(rggb|bggr|grbg|gbrg)1[02]p?$ ]] || word=rggb10 ;;
    --frames=[1-9][0-9]*) [[ ! $job =~ -i\ (sim:|/dev/video) ]] || word=6 ;;
    --start=[0-9][0-9]:[0-9][0-9]*) word=00:00.04 ;;
    --budget=[1-9]*) word=1 ;;
    -p=*)
        while [[ $word =~ (.*(width|height)=)[0-9]{3,}(.*) ]]; do word=${BASH_REMATCH[1]}96${BASH_REMATCH[3]}; done
        # Whatever is fused with isp compiles it again, and the fast one takes half as long.
        [[ $word == *quality=* || ! $word =~ ^isp\ .*(!|tonemap=) ]] || word="isp quality=fast${word#isp}"
        ;;
    # The stand-in's first camera is a webcam, and its third a bare sensor.
    -i=/dev/video0) [[ $job == *stabilize* ]] || word=/dev/video2 ;;
    esac
    words+=("$word")
    flag=$word
done

[[ $1 == calibrate || $job != *' -i sim:'* || $job == *' --size '* ]] || words+=(--size 64x48)
[[ ${words[*]} != */dev/video2* || $job == *' --format '* ]] || words+=(--format rggb10)
[[ ${words[*]} != */dev/video0* ]] || words+=(--format mjpeg)
[[ $1 != autotune ]] || export CLUMEN_CACHE_DIR=$PWD/cache
# These would run until Ctrl-C, or for seconds.
if [[ $job != *' --frames '* && $job != *'.png '* && $job =~ /dev/video|--loop|^\ bench ]]; then words+=(--frames 6); fi

FAKE_CAMERA=jpeg=webcam.jpg exec timeout 300 env LD_PRELOAD="${builddir:?}/tests/camera/.libs/fake-camera.so" "${real_clumen:?}" "${words[@]}"
