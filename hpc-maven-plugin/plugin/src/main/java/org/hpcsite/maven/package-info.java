/** The goals. Each reads its properties and hands over to the engine. */
@NullMarked
package org.hpcsite.maven;

import org.jspecify.annotations.NullMarked;
