# shellcheck shell=bash
# Outside the checkout, only Maven's settings can say what "hpc:" means.

plugin_group='<pluginGroup>org.hpcsite</pluginGroup>'

# before_tag TEXT TAG: prints what precedes the first TAG that is not in a comment, and then a dot.
before_tag() {
  local rest=$1 seen='' live
  while true; do
    live=${rest%%'<!--'*}
    if [[ $live == *"$2"* ]]; then
      printf '%s.' "$seen${live%%"$2"*}"
      return
    fi
    [[ ${rest:${#live}} == *'-->'* ]] || return 1
    rest=${rest:${#live}}
    seen+=$live${rest%%'-->'*}'-->'
    rest=${rest#*'-->'}
  done
}

# replace_tag TEXT TAG NEW: prints TEXT with NEW for that TAG.
replace_tag() {
  local before
  before=$(before_tag "$1" "$2") || return
  before=${before%.}
  printf '%s' "$before$3${1:${#before}+${#2}}"
}

# with_plugin_group TEXT: prints the settings with the group, and with all else as it was.
with_plugin_group() {
  local end=$'\n' groups="<pluginGroups>$plugin_group</pluginGroups>"
  [[ $1 != *$'\r\n'* ]] || end=$'\r\n'
  replace_tag "$1" '</pluginGroups>' "  $plugin_group$end  </pluginGroups>" ||
    replace_tag "$1" '<pluginGroups/>' "$groups" ||
    replace_tag "$1" '<pluginGroups />' "$groups" ||
    replace_tag "$1" '</settings>' "  $groups$end</settings>"
}

# maven_accepts SETTINGS [MAVEN OPTIONS]: whether hpc: works with them, in a folder that has no POM.
maven_accepts() {
  local empty status=0
  empty=$(mktemp -d)
  (cd "$empty" && mvn -B -o -q -s "$@" hpc:help >/dev/null 2>&1) || status=$?
  rmdir "$empty"
  return "$status"
}

# name_plugin_group SETTINGS KEEP [MAVEN OPTIONS]: with KEEP true, it changes no file that is there.
name_plugin_group() {
  local LC_ALL=C file text='' draft backup
  if [[ ! -e $1 && ! -L $1 ]]; then
    mkdir -p "${1%/*}"
    (set -o noclobber && printf '<settings>\n  <pluginGroups>%s</pluginGroups>\n</settings>\n' "$plugin_group" >"$1")
    echo "Wrote $1, so mvn hpc:GOAL now works in any folder."
    return
  fi
  file=$(realpath -m "$1")
  # read succeeds only if it meets a NUL, as in UTF-16, and so has not read it all.
  if [[ -f $file ]] && IFS= read -r -d '' text <"$file"; then
    text=''
  fi
  if before_tag "$text" "$plugin_group" >/dev/null; then
    return
  fi
  if [[ $2 == true ]]; then
    echo "To use mvn hpc:GOAL in your own projects too, run scripts/setup-plugin. It adds one line to $1."
    return
  fi
  if [[ -w $file ]] && draft=$(mktemp "$file.XXXXXX"); then
    if cp -p "$file" "$draft" && with_plugin_group "$text" >"$draft" && maven_accepts "$draft" "${@:3}" &&
      backup=$(mktemp "$file.before-hpcsite.XXX") && cp -p "$file" "$backup" && mv "$draft" "$file"; then
      echo "Added the plugin's group to $1, so mvn hpc:GOAL now works in any folder. The old file is $backup."
      return
    fi
    rm -f "$draft"
  fi
  cat >&2 <<END
$1 is unchanged: it cannot be written, or Maven did not accept it with the plugin's group.
Add $plugin_group to its <pluginGroups>, or name goals in full:
  mvn org.hpcsite:hpc-maven-plugin:init
END
  return 1
}
