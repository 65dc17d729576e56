/** The scaling studies of an hpc.yaml: a command, and the ladder of sizes to time it at. */
@NullMarked
package org.hpcsite.project.study;

import org.jspecify.annotations.NullMarked;
