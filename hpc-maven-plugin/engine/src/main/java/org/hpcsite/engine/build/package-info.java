/** The builders, each of which turns one kind of package into files of a tree. */
@NullMarked
package org.hpcsite.engine.build;

import org.jspecify.annotations.NullMarked;
