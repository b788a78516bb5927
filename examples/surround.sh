#!/bin/sh
# usage: surround.sh FOLDER
#
# Makes rig.json, top.png and bowl.png, here, from the four-camera set of Zhao Liang's
# surround-view-system-introduction. FOLDER holds its front, back, left and right, each as .png and .yaml.
#
# The lenses are read from the YAML files as they are. Their project_matrix holds only for flat ground, so each
# camera gets a pose instead, from four marks: a corner of the cloth's squares, as metres right of and ahead of
# the cloth's centre, and the pixel where project_matrix puts it. A picture viewer gives those pixels as well.
set -eu
set=$1

clumen calibrate surround --square 0.4 -o rig.json --preview corners.png \
    -i "$set/front.png" --lens "$set/front.yaml" \
    --mark 326,383,-1.8,4.6 --mark 736,340,1.8,4.6 --mark 271,463,-1.4,3.4 --mark 806,399,1.4,3.4 \
    -i "$set/back.png" --lens "$set/back.yaml" \
    --mark 643,233,-1.8,-4.6 --mark 288,233,1.8,-4.6 --mark 672,302,-1.4,-3.4 --mark 257,302,1.4,-3.4 \
    -i "$set/left.png" --lens "$set/left.yaml" \
    --mark 729,253,-2.6,3.0 --mark 147,295,-2.6,-3.0 --mark 742,401,-1.4,2.2 --mark 116,387,-1.4,-2.6 \
    -i "$set/right.png" --lens "$set/right.yaml" \
    --mark 199,242,2.6,3.0 --mark 773,270,2.6,-3.0 --mark 182,381,1.4,2.2 --mark 809,356,1.4,-2.6

for view in top bowl; do
    clumen run -i "$set/front.png" -i "$set/back.png" -i "$set/left.png" -i "$set/right.png" \
        -p "surround rig=rig.json view=$view" -o "$view.png"
done
