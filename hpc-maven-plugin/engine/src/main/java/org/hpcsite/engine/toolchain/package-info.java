/** Finds a target's modules and tools, pins them, and checks the pins. */
@NullMarked
package org.hpcsite.engine.toolchain;

import org.jspecify.annotations.NullMarked;
