/** Errors that are meant for users. */
@NullMarked
package org.hpcsite.problem;

import org.jspecify.annotations.NullMarked;
