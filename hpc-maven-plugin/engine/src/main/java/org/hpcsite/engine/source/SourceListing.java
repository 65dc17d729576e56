package org.hpcsite.engine.source;

import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import org.hpcsite.files.Folders;
import org.hpcsite.lock.Lock;

/**
 * Decides which files of a working folder are source. Under git, they are the tracked files and the
 * untracked ones that are not ignored, submodules included. Locks, build folders and the product's
 * own folders never are.
 */
final class SourceListing {

  private final Path root;
  private final List<Path> excluded;
  private final SortedSet<String> names = new TreeSet<>();
  private final Map<Path, Boolean> products = new HashMap<>();
  private final Map<Path, Boolean> results = new HashMap<>();

  private SourceListing(Path root, List<Path> excluded) {
    this.root = root;
    this.excluded = excluded;
  }

  /** Lists by git. The list is empty for a folder that the checkout around it ignores. */
  static List<String> byGit(Path root, List<Path> excluded) {
    SourceListing listing = new SourceListing(root, excluded);
    listing.addCheckout(root);
    return List.copyOf(listing.names);
  }

  static List<String> byWalking(Path root, List<Path> excluded) {
    SourceListing listing = new SourceListing(root, excluded);
    listing.addFolder(root);
    return List.copyOf(listing.names);
  }

  private void addCheckout(Path folder) {
    for (String entry :
        new Git(folder)
            .entries("ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard")) {
      Path path = folder.resolve(entry.substring(2));
      boolean untracked = entry.startsWith("?");
      if (isExcluded(path) || (untracked && isInProduct(Folders.parent(path)))) {
        continue;
      }
      if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
        // A submodule that was never fetched is an empty folder with no repository.
        if (Files.exists(path.resolve(".git"))) {
          addCheckout(path);
        }
      } else {
        addFile(path);
      }
    }
  }

  private void addFolder(Path folder) {
    for (Path path : Folders.list(folder)) {
      if (isExcluded(path) || path.endsWith(".git")) {
        continue;
      }
      if (!Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
        addFile(path);
      } else if (!isInProduct(path)) {
        addFolder(path);
      }
    }
  }

  private void addFile(Path path) {
    if (Files.isSymbolicLink(path) || Files.isRegularFile(path)) {
      names.add(root.relativize(path).toString());
    }
  }

  private boolean isExcluded(Path path) {
    return path.startsWith(root.resolve(Lock.FOLDER))
        || excluded.stream().anyMatch(path::startsWith)
        || isInResults(Folders.parent(path));
  }

  private boolean isInResults(Path folder) {
    return !folder.equals(root)
        && folder.startsWith(root)
        && (isInResults(Folders.parent(folder))
            || results.computeIfAbsent(
                folder, f -> Files.exists(f.resolve(Source.RESULTS_MARKER))));
  }

  /**
   * Returns whether a folder is, or lies in, the output of Maven, of CMake, of a report or of runs.
   */
  private boolean isInProduct(Path folder) {
    if (folder.equals(root)) {
      return false;
    }
    Path parent = Folders.parent(folder);
    return isInProduct(parent)
        || products.computeIfAbsent(
            folder,
            f ->
                Files.exists(f.resolve("CMakeCache.txt"))
                    || f.endsWith("hpc-runs")
                    || (f.endsWith("target")
                        && (parent.equals(root) || Files.exists(parent.resolve("pom.xml")))));
  }
}
