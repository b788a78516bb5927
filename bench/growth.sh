#!/usr/bin/env bash
# Shows how the command's time and memory grow from a usual size to ten times that, less what the least size takes.
# In proportion is 10. Needs GNU time, and `clumen` on the PATH.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export LC_ALL=C CLUMEN_LOG=error

# Each of these takes a size, writes what it needs, and leaves the command's arguments in `job`.
plan=(plan -i /dev/zero --size 640x360 --format nv12 -p)
stream=(run -i /dev/zero --format rggb10 --out-format nv12 -o /dev/null)
frames() { job=("${stream[@]}" --size 640x360 --frames "$1"); }
rows() { job=("${stream[@]}" --size "1920x$(($1 + 2))" --frames 60); }
handlers() { job=("${plan[@]}" "$(yes 'sharpen ! adjust !' | head -n "$((($1 + 1) / 2))" | tr '\n' ' ') flip"); }
table() {
    awk -v n="$1" 'BEGIN { n = int(n ^ (1 / 3) + 1.5); print "LUT_3D_SIZE", n
        for (i = 0; i < n ^ 3; i++) printf "%.6f %.6f %.6f\n", rand(), rand(), rand() }' >table.cube
    job=("${plan[@]}" 'lut3d file=table.cube')
}
gyro() {
    awk -v n="$1" 'BEGIN { for (i = 0; i < n + 20; i++) printf "%.3f,%.5f,%.5f,%.5f\n", i / 200, rand(), rand(), rand() }' >gyro.csv
    job=("${plan[@]}" 'stabilize gyro=gyro.csv gyro-columns=1,2,3,4')
}
tuning() {
    awk -v n="$1" 'BEGIN { printf "{\"format\": \"clumen-tuning\", \"version\": 1, \"color_matrices\": ["
        for (i = 0; i < n; i++) printf "%s{\"temperature\": %.2f, \"matrix\": [1, 0, 0, 0, 1, 0, 0, 0, 1]}", i ? "," : "", 2000 + i / 10
        print "]}" }' >tuning.json
    job=("${plan[@]}" 'color-matrix tuning=tuning.json')
}
map() {
    awk -v n="$1" 'BEGIN { n = int(n / 640) + 2; printf "map: {rows: %d, cols: 640, dt: 2f, data: [0", n
        for (i = 1; i < 1280 * n; i++) printf ",\n  %.2f", 300 * rand(); print "]}" }' >map.yml
    job=("${plan[@]}" 'remap map=map.yml')
}

# Prints the least milliseconds of three runs, after one that compiles, and the last one's peak in KiB.
measure() {
    local job run start least=1000000000
    "$1" "$2"
    clumen "${job[@]}" >/dev/null
    for run in 1 2 3; do
        start=$(date +%s%N)
        command time -o "peak$run" -f %M clumen "${job[@]}" >/dev/null
        least=$(((start = ($(date +%s%N) - start) / 1000000) < least ? start : least))
    done
    echo "$least $(<peak3)"
}

echo '| Of | Usual | Time | At ten times | Memory | At ten times |'
echo '|---|---|---|---|---|---|'
while read -r kind usual title; do
    echo "$(measure "$kind" 1) $(measure "$kind" "$usual") $(measure "$kind" $((10 * usual)))" |
        awk -v title="$title" -v usual="$usual" 'function mib(kib) { return int(kib / 1024 + 0.5) }
            { printf "| %s | %d | %d ms | %d ms | %d MiB | %d MiB |\n",
                title, usual, $3 - $1, $5 - $1, mib($4 - $2), mib($6 - $2) }'
done <<'TABLE'
frames 300 Frames of 640x360 through `isp`
rows 1080 Rows of 1920 pixels, in 60 frames
handlers 24 Handlers to plan
table 274625 Entries of a `.cube` table
gyro 120000 Samples of a gyro log
tuning 5000 Matrices of a tuning file
map 230400 Pixels of a map in YAML
TABLE
