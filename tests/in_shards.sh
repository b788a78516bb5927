#!/usr/bin/env bash
# usage: in_shards.sh [EMULATOR...]
# Runs the core tests as one process for each core, since they spend their time in a compiler with one thread.
set -euo pipefail
logs=$(mktemp -d)
trap 'rm -rf "$logs"' EXIT

shards=$(nproc)
for ((shard = 0; shard < shards; ++shard)); do
    GTEST_TOTAL_SHARDS=$shards GTEST_SHARD_INDEX=$shard "$@" tests/clumen-tests >"$logs/$shard" 2>&1 &
    running[shard]=$!
done
status=0
for shard in "${!running[@]}"; do
    wait "${running[shard]}" || status=1
    cat "$logs/$shard"
done
exit "$status"
