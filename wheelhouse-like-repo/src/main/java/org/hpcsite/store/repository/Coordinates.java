package org.hpcsite.store.repository;

import java.nio.file.Path;

/** A Maven artifact's group, name and version. */
public record Coordinates(String groupId, String artifactId, String version) {
  /** Returns a file's place in a repository. An empty classifier means none. */
  public Path file(Path repository, String classifier, String extension) {
    String suffix = (classifier.isEmpty() ? "" : "-" + classifier) + "." + extension;
    return repository
        .resolve(groupId.replace('.', '/'))
        .resolve(artifactId)
        .resolve(version)
        .resolve(artifactId + "-" + version + suffix);
  }

  public Coordinates withVersion(String newVersion) {
    return new Coordinates(groupId, artifactId, newVersion);
  }

  @Override
  public String toString() {
    return groupId + ":" + artifactId + ":" + version;
  }
}
