/** Fields and recorded operations on the native backend. */
@NullMarked
package org.hpcsite.percola.kernel;

import org.jspecify.annotations.NullMarked;
