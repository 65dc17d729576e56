/** The table of validated releases, and the page that shows each one's evidence. */
@NullMarked
package org.hpcsite.smoke.report;

import org.jspecify.annotations.NullMarked;
