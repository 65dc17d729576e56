/** What a member's Maven needs of a store: its settings, the parent POM and Maven itself. */
@NullMarked
package org.hpcsite.store.members;

import org.jspecify.annotations.NullMarked;
