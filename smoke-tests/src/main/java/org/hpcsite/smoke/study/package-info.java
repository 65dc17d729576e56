/**
 * The stored results of scaling studies, which make sense with no cluster, store or project at
 * hand.
 */
@NullMarked
package org.hpcsite.smoke.study;

import org.jspecify.annotations.NullMarked;
