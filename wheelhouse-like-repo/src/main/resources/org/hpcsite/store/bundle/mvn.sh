#!/usr/bin/env bash
# Runs the hpc: goals on this bundle's release. Within the braces, a copy that is cut short cannot run.
{
  set -eu
  bundle=$(dirname -- "$(readlink -f -- "$0")")
  tag=@TAG@

  fail() {
    echo "$*" >&2
    exit 1
  }

  damaged() {
    fail "This bundle is damaged: $1. Copy the archive again, and unpack it into a new folder."
  }

  check_files() {
    local sum report
    [[ -f SHA256SUMS ]] || damaged "SHA256SUMS is missing"
    sum=$(sed '$d' SHA256SUMS | sha256sum)
    [[ $(tail -n 1 SHA256SUMS) == "# ${sum%% *}" ]] || damaged "SHA256SUMS is cut short or changed"
    if ! report=$(LC_ALL=C sha256sum --check --quiet SHA256SUMS 2>/dev/null); then
      damaged "$(sed -n '1 { s/: FAILED$/ has changed/; s/: FAILED open or read$/ is missing/; p; }' <<<"$report")"
    fi
  }

  choose_jdk() {
    local javac version='' remedy="Load a JDK 17 or newer, point JAVA_HOME at one, or make the bundle with -Dhpc.jdk."
    if [[ -d $bundle/jdk ]]; then
      JAVA_HOME=$bundle/jdk
      version=$("$JAVA_HOME/bin/java" -version 2>&1) ||
        fail "The bundled JDK does not run on this machine ($(uname -m)): ${version%%$'\n'*}. Bundle one that does: -Dhpc.jdk=FOLDER"
    else
      if [[ -z ${JAVA_HOME:-} ]]; then
        javac=$(command -v javac) || fail "This bundle has no JDK, and none is on PATH. $remedy"
        JAVA_HOME=$(dirname -- "$(dirname -- "$(readlink -f -- "$javac")")")
      fi
      [[ -x $JAVA_HOME/bin/javac && -r $JAVA_HOME/release ]] || fail "$JAVA_HOME is not a JDK. $remedy"
      version=$(sed -n 's/^JAVA_VERSION="\([0-9]*\).*/\1/p' "$JAVA_HOME/release")
      ((${version:-0} >= 17)) || fail "The JDK in $JAVA_HOME is older than 17. $remedy"
    fi
    export JAVA_HOME
  }

  # Maven runs in the bundle, and the user's relative paths start where the user is.
  arguments=()
  for argument; do
    value=${argument#*=}
    case $argument in
      -Dhpc.root=[!/~]* | -Dhpc.work=[!/~]* | -Dhpc.output=[!/~]* | -Dsite=[!/~]*/* | -Dsite=[!/~]*.yaml | -Dsite=[!/~]*.yml)
        argument=${argument%%=*}=$PWD/$value
        ;;
    esac
    arguments+=("$argument")
  done

  # With no locale, or one that ssh brought along and this machine lacks, Java can name only ASCII files.
  if [[ $(locale charmap 2>&1) =~ ^(ANSI_X3|locale:) ]]; then
    LC_ALL=$(locale -a 2>/dev/null | grep -aiE -m1 '^(C|en_US)\.utf-?8$') || LC_ALL=C
    export LC_ALL
  fi

  cd "$bundle"
  check_files
  choose_jdk
  if [[ -d locks && ! -e hpc-locks ]]; then
    cp -R locks hpc-locks
  fi
  unset MAVEN_ARGS MAVEN_CONFIG
  export MAVEN_SKIP_RC=true
  # Bash before 4.4 takes an empty array for an unset one.
  exec maven/bin/mvn -o -ntp -s settings.xml "-Dmaven.repo.local=$bundle/repository" "-Dhpc.tag=$tag" \
    ${arguments[@]+"${arguments[@]}"}
}
