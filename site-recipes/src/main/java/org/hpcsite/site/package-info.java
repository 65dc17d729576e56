/** What a site is: its recipe, and the files that refine it. */
@NullMarked
package org.hpcsite.site;

import org.jspecify.annotations.NullMarked;
