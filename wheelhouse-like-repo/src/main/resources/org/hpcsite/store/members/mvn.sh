#!/bin/sh
# Starts the store's Maven. With no JAVA_HOME it takes the installer's JDK, else the one on PATH.
set -eu
self=$(readlink -f -- "$0")
tools=${self%/bin/*}
if [ -z "${JAVA_HOME:-}" ]; then
  read -r jdk <"$tools/java-home"
  [ "${jdk#/}" != "$jdk" ] || jdk=$tools/$jdk
  if [ -x "$jdk/bin/javac" ]; then
    export JAVA_HOME="$jdk"
  elif ! command -v javac >/dev/null; then
    echo "mvn: no JDK. The store's is $jdk, which is gone or closed to you." \
      "Load a JDK 17 or newer, or point JAVA_HOME at one." >&2
    exit 1
  fi
fi
# With no locale, or one that ssh brought along and this machine lacks, Java can name only ASCII files.
if locale charmap 2>&1 | grep -qE '^(ANSI_X3|locale:)'; then
  LC_ALL=$(locale -a 2>/dev/null | grep -aiE -m1 '^(C|en_US)\.utf-?8$') || LC_ALL=C
  export LC_ALL
fi
exec "$(readlink -f -- "$tools/maven")/bin/mvn" "$@"
