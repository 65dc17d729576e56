#!/bin/bash
# Starts one rank with the witness preloaded: observe.sh LIBRARY FOLDER MPI_LIBRARY PROGRAM...
# The launcher runs this, so the launcher itself is left as it is.
library=$1
export HPCSITE_WITNESS=$2 HPCSITE_MPI=$3
shift 3
# LD_PRELOAD splits at spaces and colons and expands $LIB, with no way to escape them.
if [[ $library == *[[:space:]:$]* ]]; then
  exec {descriptor}<"$library"
  library=/proc/$$/fd/$descriptor
fi
export LD_PRELOAD=${LD_PRELOAD:+$LD_PRELOAD:}$library
exec "$@"
