package org.hpcsite.engine.tracking;

/**
 * What a job is for.
 *
 * @param id names its folder, and is the same whenever the same thing is asked for: install-KEY
 * @param kind the goal that it serves, such as "install"
 * @param tree the tree's name, NAME-VERSION-BACKEND
 * @param key the build that it makes or uses
 */
public record JobDescription(
    String id, String kind, String tree, String key, String site, String backend) {

  /** Returns the subject of messages, SITE/BACKEND. */
  public String label() {
    return site + "/" + backend;
  }
}
