/** The store's Maven repository, written by file operations alone. */
@NullMarked
package org.hpcsite.store.repository;

import org.jspecify.annotations.NullMarked;
