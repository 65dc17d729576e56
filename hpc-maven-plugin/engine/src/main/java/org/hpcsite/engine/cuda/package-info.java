/** What a built file says of CUDA. */
@NullMarked
package org.hpcsite.engine.cuda;

import org.jspecify.annotations.NullMarked;
