# Turns each page into a script, work/NAME.sh, whose lines have the page's numbers. A block's fence says what it is:
#
#   sh                  commands
#   text                output, or a diagram
#   pipeline            a pipeline string on each line, which is planned
#   json                a tuning file or a rig file, which is loaded
#   LANGUAGE file=NAME  a file, which the page's commands go on to use
#   c id=NAME, cpp ...  a fragment, work/NAME.inc, which fragments.c or fragments.cpp includes
#   LANGUAGE not-run: REASON
#
# For each block but text, it prints the part of run.sh that it belongs to, and its fate.

function refuse(why) {
    print FILENAME ":" FNR ": " why >"/dev/stderr"
    status = 1
}

function emit(line) {
    if (!started[script]++) print "source \"$here/page.sh\"" >script
    while (++written[script] < FNR - 1) print "" >script
    print line >script
}

function begin_block(info, words, count) {
    count = split(info, words, " ")
    kind = "ignored"
    if (info == "text") return
    if (words[2] == "not-run:" && count > 2) {
        print FILENAME, "not-run", FILENAME ":" FNR substr(info, index(info, ":"))
    } else if (words[2] ~ /^id=/) {
        kind = "fragment"
        fragment = work "/" substr(words[2], 4) ".inc"
        if (started[fragment]++) refuse("another block has this id")
        print "#line " FNR + 1 " \"" FILENAME "\"" >fragment
        print "code", "fragment"
    } else if (info == "sh") {
        kind = "commands"
    } else if (words[2] ~ /^file=/) {
        kind = "input"
        emit("cat >" substr(words[2], 6) " <<'END_OF_BLOCK'")
    } else if (info == "pipeline" || info == "json") {
        kind = "input"
        emit("check_" info " <<'END_OF_BLOCK'")
    } else {
        refuse("tests/manual/blocks.awk does not know the fence '" info "'")
    }
    if (kind == "commands" || kind == "input") print FILENAME, "run"
}

FNR == 1 {
    if (kind) refuse("the page before this one ends inside a block")
    kind = ""
    script = FILENAME
    sub(/.*\//, "", script)
    sub(/\.md$/, ".sh", script)
    script = work "/" script
}

!kind && /^```/ { begin_block(substr($0, 4)); next }
!kind && (/^ +```/ || /^    / && previous == "") { refuse("an indented block is not run; fence it at the margin") }
{ previous = $0 }
/^```$/ { if (kind == "input") emit("END_OF_BLOCK"); kind = ""; next }
kind == "fragment" { print >fragment }
kind == "commands" || kind == "input" { emit($0) }
END { exit status }
