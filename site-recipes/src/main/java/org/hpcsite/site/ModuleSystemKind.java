package org.hpcsite.site;

/** What provides a site's modules. */
public enum ModuleSystemKind {
  /** Whichever is found on the machine. */
  AUTO,
  LMOD,
  /** Environment Modules. */
  TCL,
  NONE
}
