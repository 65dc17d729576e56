/** Reads scans as they are saved, and tells their pores from their solid. */
@NullMarked
package org.hpcsite.percola.image;

import org.jspecify.annotations.NullMarked;
