/** Stops queued and running jobs. */
@NullMarked
package org.hpcsite.engine.cancel;

import org.jspecify.annotations.NullMarked;
