# shellcheck shell=sh
# Teal in the shadows and orange in the highlights, with more contrast.
LC_ALL=C awk 'BEGIN {
    n = 17
    print "LUT_3D_SIZE", n
    for (i = 0; i < n * n * n; ++i) {
        r = i % n / (n - 1); g = int(i / n) % n / (n - 1); b = int(i / n / n) / (n - 1)
        y = 0.3 * r + 0.6 * g + 0.1 * b
        s = 0.8 * y * (1 - y) * (2 * y - 1)
        print r + s + 0.25 * (y - 0.45), g + s + 0.25 * (b - g), b + s - 0.3 * (y - 0.4)
    }
}' >grade.cube
scene town.png 360x240
picture lut3d -i town.png --compare -p "lut3d file=grade.cube"
