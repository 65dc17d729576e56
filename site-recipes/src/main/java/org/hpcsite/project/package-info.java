/** What a project is: its hpc.yaml. */
@NullMarked
package org.hpcsite.project;

import org.jspecify.annotations.NullMarked;
