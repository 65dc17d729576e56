/** The Java runtimes that jobs and trees carry, since compute nodes may have none. */
@NullMarked
package org.hpcsite.engine.runtime;

import org.jspecify.annotations.NullMarked;
