/** The site store: where everything lies, what a tree holds, and how it is published. */
@NullMarked
package org.hpcsite.store;

import org.jspecify.annotations.NullMarked;
