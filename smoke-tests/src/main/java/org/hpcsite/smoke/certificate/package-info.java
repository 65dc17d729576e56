/** Certificates: what they bind, where they lie, and whether one still stands. */
@NullMarked
package org.hpcsite.smoke.certificate;

import org.jspecify.annotations.NullMarked;
