package org.hpcsite.store;

import org.jspecify.annotations.Nullable;

/**
 * Which source a tree was built from.
 *
 * @param digest covers the name, content and executable bit of every source file
 * @param commit the git commit, where the source is under git
 * @param tag the git tag, for a release only
 * @param dirty whether the source differed from the commit
 */
public record SourceIdentity(
    String digest, @Nullable String commit, @Nullable String tag, boolean dirty) {

  public boolean isRelease() {
    return tag != null;
  }
}
