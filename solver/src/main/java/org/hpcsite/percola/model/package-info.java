/** The values that go into a solve and come out of it. */
@NullMarked
package org.hpcsite.percola.model;

import org.jspecify.annotations.NullMarked;
