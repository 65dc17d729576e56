#!/usr/bin/env bash
# Installs and certifies this bundle's release. Within the braces, a copy that is cut short cannot run.
{
  set -eu
  if [[ ${1:-} == -h || ${1:-} == --help ]]; then
    cat <<'USAGE'
Usage: ./install [-Dsite=SITE] [-Dbackend=BACKEND] [-Dhpc.root=FOLDER] [-Dhpc.account=ACCOUNT] ...
Checks this bundle, then runs hpc:install and hpc:certify on its release, with no network.
./mvn runs any other goal, for example: ./mvn hpc:sites
USAGE
    exit 0
  fi
  bundle=$(dirname -- "$(readlink -f -- "$0")")
  if [[ ! -s $bundle/mvn ]]; then
    echo "This bundle is damaged: mvn is missing or empty. Copy the archive again, and unpack it into a new folder." >&2
    exit 1
  fi
  exec "$bundle/mvn" "$@" hpc:install hpc:certify
}
