# shellcheck shell=bash
# Finds what this machine lacks and installs it with apt. Sourced by quickstart and test.

missing=()  # what to tell the user
packages=() # the Debian packages that provide it

# With no locale, or one that is not installed, Java can name only files that are all ASCII.
if [[ $(locale charmap 2>&1) =~ ^(ANSI_X3|locale:) ]]; then
  export LC_ALL=C.UTF-8
fi

has() { command -v "$1" >/dev/null 2>&1; }

# need DESCRIPTION "PACKAGES" CHECK...: notes the packages unless the check succeeds.
need() {
  local description=$1 names
  read -ra names <<<"$2"
  shift 2
  if ! "$@" >/dev/null 2>&1; then
    missing+=("$description")
    packages+=("${names[@]}")
  fi
}

# Looks at the JDK that Maven will use: JAVA_HOME's, or else the one that `java` belongs to.
has_jdk() {
  local home=${JAVA_HOME:-} major
  if [[ -z $home ]]; then
    has java || return 1
    home=$(java -XshowSettings:properties -version 2>&1 | sed -n 's/^ *java.home = //p')
  fi
  [[ -x $home/bin/javac && -x $home/bin/jlink ]] || return 1
  major=$(sed -n 's/^JAVA_VERSION="\([0-9]*\).*/\1/p' "$home/release")
  ((${major:-0} >= 17))
}

has_compiler() { has "${CC:-gcc}" && has "${CXX:-g++}"; }

# Debian has the wrappers in one package and the headers in another.
has_mpi() { has mpirun && has mpicxx && echo '#include <mpi.h>' | mpicc -E -x c -; }

need_build_tools() {
  need "a JDK, 17 or later" jdk has_jdk
  need "Maven" maven has mvn
  need "CMake" cmake has cmake
  need "make" make has make
  need "a C and C++ compiler" g++ has_compiler
  need "MPI, with its headers" "libopenmpi-dev openmpi-bin" has_mpi
  if [[ -e .git ]]; then
    need "git" git has git
  fi
}

# Releases differ in the JDKs that they have, and on some the default one is too old.
jdk_package() {
  local major
  for major in 17 21 25; do
    if apt-cache show "openjdk-$major-jdk-headless" 2>/dev/null | grep '^Filename:' >/dev/null; then
      echo "openjdk-$major-jdk-headless"
      return
    fi
  done
  echo default-jdk-headless
}

stop_with_advice() {
  echo "$1" >&2
  echo "Install what is missing, or load its modules (see \`module avail\`), then run $0 again." >&2
  echo "On Debian or Ubuntu: apt-get install ${packages[*]/#jdk/openjdk-17-jdk-headless}" >&2
  exit 1
}

# provide CHECKS: runs the function CHECKS, which calls `need`, and installs what it finds missing.
provide() {
  local as_root=() answer log
  "$1"
  ((${#missing[@]} > 0)) || return 0
  printf 'Missing: %s\n' "${missing[@]}"

  has apt-get || stop_with_advice "This machine has no apt."
  if ((EUID != 0)); then
    as_root=(sudo)
    has sudo || stop_with_advice "Installing needs root, and this machine has no sudo."
    [[ -t 0 ]] || sudo -n true 2>/dev/null ||
      stop_with_advice "Installing needs root, and sudo has no terminal to ask for a password on."
  fi
  if [[ -t 0 ]]; then
    read -rp "Install them with apt? [Y/n] " answer
    [[ $answer == "" || $answer == [Yy]* ]] || stop_with_advice "Nothing was installed."
  fi

  "${as_root[@]}" apt-get update -qq || stop_with_advice "apt could not update its lists."
  # However quiet apt is, dpkg prints a thousand lines.
  log=$(mktemp --tmpdir hpcsite-apt.XXXXXX.log)
  echo "Installing them with apt, which takes a few minutes (log: $log) ..."
  if ! "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${packages[@]/#jdk/$(jdk_package)}" >"$log" 2>&1; then
    tail -n 20 "$log" >&2
    stop_with_advice "apt could not install them. Its whole output is in $log."
  fi

  hash -r
  missing=() packages=()
  "$1"
  if ((${#missing[@]} > 0)); then
    printf 'Still missing: %s\n' "${missing[@]}" >&2
    stop_with_advice "An older one may come first: check JAVA_HOME, CC, CXX and PATH."
  fi
}
