/**
 * The entry point of jobs. The packages below plan and run the work, and import nothing of Maven.
 */
@NullMarked
package org.hpcsite.engine;

import org.jspecify.annotations.NullMarked;
