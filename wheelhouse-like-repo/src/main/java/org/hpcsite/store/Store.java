package org.hpcsite.store;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.hpcsite.files.Folders;
import org.hpcsite.problem.HpcException;

/** A site store's layout. Nothing here writes or locks, so read access is enough. */
public record Store(Path root) {
  static final String BUILDS = ".builds";

  public Path trees() {
    return root.resolve("trees");
  }

  public Path link(TreeName name) {
    return trees().resolve(name.toString());
  }

  public Path build(String key) {
    return trees().resolve(BUILDS).resolve(key);
  }

  public Path repository() {
    return root.resolve("repository");
  }

  public Path modules() {
    return root.resolve("modules");
  }

  public Path certificates() {
    return root.resolve("certificates");
  }

  /** Holds a folder for each install or certify job: its script, plan, state and log. */
  public Path jobs() {
    return root.resolve(".jobs");
  }

  /** Returns the path of a {@link FolderLock} that guards a part of the store. */
  public Path lock(String purpose) {
    return root.resolve(".locks").resolve(purpose);
  }

  /** Returns the build that a tree's link points at now. */
  public Optional<InstalledTree> find(TreeName name) {
    return buildOf(link(name)).map(InstalledTree::read);
  }

  /**
   * Lists the installed trees by name, and tells {@code unreadable} of each that cannot be read.
   */
  public List<InstalledTree> installed(Consumer<HpcException> unreadable) {
    List<InstalledTree> found = new ArrayList<>();
    for (Path link : Folders.list(trees())) {
      if (!String.valueOf(link.getFileName()).startsWith(".")) {
        try {
          buildOf(link).map(InstalledTree::read).ifPresent(found::add);
        } catch (HpcException e) {
          unreadable.accept(e);
        }
      }
    }
    return found;
  }

  /**
   * Returns a key for these inputs that no complete build has, so that none is ever overwritten.
   */
  public String freeKey(String inputs) {
    String stem = inputs.substring(0, 16);
    String key = stem;
    for (int n = 2; Files.exists(build(key).resolve(Manifest.FILE_NAME)) || isLinked(key); n++) {
      key = stem + "-" + n;
    }
    return key;
  }

  /** Returns whether some tree's link points at this build. */
  public boolean isLinked(String key) {
    Path build = build(key);
    return Folders.list(trees()).stream()
        .anyMatch(link -> buildOf(link).equals(Optional.of(build)));
  }

  private Optional<Path> buildOf(Path link) {
    try {
      return Files.isSymbolicLink(link)
          ? Optional.of(trees().resolve(Files.readSymbolicLink(link)))
          : Optional.empty();
    } catch (IOException e) {
      throw HpcException.cannot("read " + link, e);
    }
  }
}
