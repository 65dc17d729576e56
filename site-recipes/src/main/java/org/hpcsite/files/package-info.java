/** The one reader and atomic writer of the files that the product stores. */
@NullMarked
package org.hpcsite.files;

import org.jspecify.annotations.NullMarked;
