/** What each check found, and the verdict that follows from all of them. */
@NullMarked
package org.hpcsite.smoke.verdict;

import org.jspecify.annotations.NullMarked;
