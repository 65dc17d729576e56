/** Shows what a store holds and how far each tree can be trusted, on the console and in reports. */
@NullMarked
package org.hpcsite.engine.status;

import org.jspecify.annotations.NullMarked;
