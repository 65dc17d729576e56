/** Where the engine talks to the user: Maven's log, or a job's output. */
@NullMarked
package org.hpcsite.engine.console;

import org.jspecify.annotations.NullMarked;
