#!/usr/bin/env bash
# usage: unpack.sh FOLDER SUITE ARCHITECTURE PACKAGE...
# Unpacks Debian's packages, and all that they need, into a folder. This machine's own stay as they are.
set -euo pipefail
state=$(mktemp -d)
trap 'rm -rf "$state"' EXIT
mkdir -p "$state"/{lists,archives}/partial
touch "$state/status"

# From the mirror that this machine uses.
# shellcheck disable=SC2016 # apt expands it.
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] ${mirror:?run apt-get update} $2 main" >"$state/sources.list"
apt=(apt-get -qq -oAPT::Architecture{,s}"=$3" -oAPT::Sandbox::User="$(id -un)" -oDebug::NoLocking=1 "-oDir::Cache=$state"
    "-oDir::State::Lists=$state/lists" "-oDir::State::status=$state/status"
    "-oDir::Etc::SourceList=$state/sources.list" -oDir::Etc::SourceParts=-)
"${apt[@]}" update
"${apt[@]}" install -y --download-only --no-install-recommends "${@:4}"

for package in "$state"/archives/*.deb; do dpkg -x "$package" "$state/root"; done
mkdir -p "$(dirname "$1")"
mv "$state/root" "$1"
