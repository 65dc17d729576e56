/**
 * Reads hand-written YAML into annotated records, and derives their JSON Schema from the same
 * records.
 */
@NullMarked
package org.hpcsite.yaml;

import org.jspecify.annotations.NullMarked;
