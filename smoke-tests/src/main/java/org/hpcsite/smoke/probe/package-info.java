/** The site probe and the witness: their sources, what they report, and what that proves. */
@NullMarked
package org.hpcsite.smoke.probe;

import org.jspecify.annotations.NullMarked;
