package org.hpcsite.store;

/** What users call an installed tree: {@code NAME-VERSION-BACKEND}. */
public record TreeName(String name, String version, String backend) {
  @Override
  public String toString() {
    return name + "-" + version + "-" + backend;
  }
}
