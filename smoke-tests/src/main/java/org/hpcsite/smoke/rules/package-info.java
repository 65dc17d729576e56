/** Holds a run's values to the rules of hpc.yaml. */
@NullMarked
package org.hpcsite.smoke.rules;

import org.jspecify.annotations.NullMarked;
