#!/bin/sh
# usage: count-tests.sh BUILD_FOLDER
# Adds up the logs of `make check`. A test that started and never ended, and a script that failed, count as failed.
set -eu
find "$1/tests" -name '*.trs' | sed 's/\.trs$/.log/' | while read -r log; do cat "$log"; done | awk '
    /^\[ RUN      \]/           { started++; in_program++ }
    /^\[       OK \]/           { passed++ }
    /^\[  SKIPPED \].* ms\)$/   { skipped++; print }
    /^(PASS|FAIL|ERROR|SKIP) .*exit status/ {
        if (!in_program) { started++; passed += $1 == "PASS"; skipped += $1 == "SKIP" }
        in_program = 0
    }
    END {
        failed = started - passed - skipped
        printf "%d passed, %d failed%s\n", passed, failed, skipped ? ", " skipped " skipped" : ""
        exit failed > 0 || passed == 0
    }'
