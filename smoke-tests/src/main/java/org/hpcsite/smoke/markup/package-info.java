/** Builds HTML and XML in which text can only ever be text. */
@NullMarked
package org.hpcsite.smoke.markup;

import org.jspecify.annotations.NullMarked;
