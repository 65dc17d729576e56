/** What a toolchain was when it was pinned, and how it has drifted since. */
@NullMarked
package org.hpcsite.lock;

import org.jspecify.annotations.NullMarked;
