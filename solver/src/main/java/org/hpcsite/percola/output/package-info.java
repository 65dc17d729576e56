/** Writes the flow for other programs, and as a picture. */
@NullMarked
package org.hpcsite.percola.output;

import org.jspecify.annotations.NullMarked;
