package org.hpcsite.project;

/** What builds a package. */
public enum BuilderKind {
  MAVEN,
  CMAKE,
  PYTHON,
  JULIA,
  SCRIPT
}
