/** How ranks talk: through the site's MPI, or as threads of one process. */
@NullMarked
package org.hpcsite.percola.comm;

import org.jspecify.annotations.NullMarked;
