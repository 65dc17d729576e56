/** Reads the files that describe a sample. */
@NullMarked
package org.hpcsite.percola.input;

import org.jspecify.annotations.NullMarked;
