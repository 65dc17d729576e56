/** Reads values from what a run left, and measures the distance between two. */
@NullMarked
package org.hpcsite.smoke.values;

import org.jspecify.annotations.NullMarked;
