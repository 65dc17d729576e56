/** The command line. */
@NullMarked
package org.hpcsite.percola.cli;

import org.jspecify.annotations.NullMarked;
