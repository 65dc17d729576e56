/** The smoke cases of an hpc.yaml: what to run, and what its values must satisfy. */
@NullMarked
package org.hpcsite.project.smoke;

import org.jspecify.annotations.NullMarked;
