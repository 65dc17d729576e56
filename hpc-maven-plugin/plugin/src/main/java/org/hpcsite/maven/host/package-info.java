/** Serves the engine with Maven and Resolver. */
@NullMarked
package org.hpcsite.maven.host;

import org.jspecify.annotations.NullMarked;
