/** Finds and loads the native libraries. */
@NullMarked
package org.hpcsite.percola.jni;

import org.jspecify.annotations.NullMarked;
