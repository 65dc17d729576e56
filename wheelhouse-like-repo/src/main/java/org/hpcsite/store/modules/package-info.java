/** The store's modulefiles, for Lmod and Environment Modules. */
@NullMarked
package org.hpcsite.store.modules;

import org.jspecify.annotations.NullMarked;
