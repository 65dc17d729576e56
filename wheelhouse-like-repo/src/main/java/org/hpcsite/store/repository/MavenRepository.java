package org.hpcsite.store.repository;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.hpcsite.files.AtomicFiles;
import org.hpcsite.files.Folders;
import org.hpcsite.problem.HpcException;

/** A repository in a folder, which takes in artifacts that were staged in the same layout. */
public record MavenRepository(Path folder) {

  /** Names the staged files that the repository already holds with other bytes. */
  public List<String> conflicts(Path staged) {
    return Folders.files(staged).stream()
        .filter(name -> Files.exists(folder.resolve(name)) && !holds(staged, name))
        .map(name -> "repository/" + name + " has changed")
        .toList();
  }

  /** Adds the staged files with their checksums, and brings the lists of versions up to date. */
  public void add(Path staged) {
    Set<Path> artifacts = new TreeSet<>();
    for (String name : Folders.files(staged)) {
      Path target = folder.resolve(name);
      if (!holds(staged, name)) {
        AtomicFiles.copy(staged.resolve(name), target);
      }
      writeChecksum(target);
      artifacts.add(Folders.parent(Folders.parent(target)));
    }
    artifacts.forEach(this::listVersions);
  }

  private boolean holds(Path staged, String name) {
    Path target = folder.resolve(name);
    try {
      return Files.exists(target) && Files.mismatch(staged.resolve(name), target) < 0;
    } catch (IOException e) {
      throw HpcException.cannot("read " + target, e);
    }
  }

  private void listVersions(Path artifact) {
    String group =
        folder.toAbsolutePath().relativize(Folders.parent(artifact)).toString().replace('/', '.');
    String name = String.valueOf(artifact.getFileName());
    StringBuilder versions = new StringBuilder();
    for (Path entry : Folders.list(artifact)) {
      String version = String.valueOf(entry.getFileName());
      if (Files.exists(new Coordinates(group, name, version).file(folder, "", "pom"))) {
        versions.append(Pom.element("version", version));
      }
    }
    Path metadata = artifact.resolve("maven-metadata.xml");
    AtomicFiles.write(
        metadata,
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<metadata>\n"
            + (Pom.element("groupId", group) + Pom.element("artifactId", name)).indent(2)
            + "  <versioning>\n    <versions>\n"
            + versions.toString().indent(6)
            + "    </versions>\n  </versioning>\n</metadata>\n");
    writeChecksum(metadata);
  }

  /** Maven warns of a download that has no SHA-1 beside it. */
  private static void writeChecksum(Path file) {
    Path sidecar = file.resolveSibling(file.getFileName() + ".sha1");
    try {
      byte[] sum = MessageDigest.getInstance("SHA-1").digest(Files.readAllBytes(file));
      String text = HexFormat.of().formatHex(sum);
      if (!Files.exists(sidecar) || !Files.readString(sidecar).equals(text)) {
        AtomicFiles.write(sidecar, text);
      }
    } catch (IOException e) {
      throw HpcException.cannot("read " + file, e);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every Java runtime has SHA-1", e);
    }
  }
}
