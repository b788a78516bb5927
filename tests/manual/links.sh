#!/usr/bin/env bash
# usage: links.sh PAGE...
#
# Checks that each relative link leads to a file, and to a heading if it names one.
set -euo pipefail

# The page, with its blocks blank.
prose() { awk '/^```/ { inside = !inside } { print inside ? "" : $0 }' "$1"; }

declare -A anchors
status=0
for page; do
    folder=$(dirname "$page")
    while IFS=: read -r line link; do
        link=${link:2:-1}
        [[ $link != http*://* ]] || continue
        file=$folder/${link%%#*}
        [[ $link != '#'* ]] || file=$page
        if [[ -e $file ]]; then
            [[ $link == *'#'* ]] || continue
            # As GitHub makes them from headings.
            : "${anchors[$file]=$(prose "$file" | sed -En '/^#+ /{s/^#+ //; s/[^[:alnum:] _-]//g; s/ /-/g; s/.*/<\L&>/p}')}"
            [[ ${anchors[$file]} != *"<${link#*#}>"* ]] || continue
        fi
        echo "$page:$line: dead link: $link"
        status=1
    done < <(prose "$page" | grep -no ']([^) ]*)')
done
exit $status
