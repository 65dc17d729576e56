package org.hpcsite.engine.build;

import org.jspecify.annotations.Nullable;

/**
 * The Python of a tree.
 *
 * @param interpreter an absolute path
 * @param headers the folder of Python.h, or null if the lock does not name it
 */
public record TreePython(String interpreter, @Nullable String headers) {}
