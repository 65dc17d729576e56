/** The folder that a bundle's archive holds: its layout, scripts and checksums. */
@NullMarked
package org.hpcsite.store.bundle;

import org.jspecify.annotations.NullMarked;
