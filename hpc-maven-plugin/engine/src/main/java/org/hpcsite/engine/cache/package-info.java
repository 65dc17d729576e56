/** The folders that the work root keeps from one install to the next. */
@NullMarked
package org.hpcsite.engine.cache;

import org.jspecify.annotations.NullMarked;
