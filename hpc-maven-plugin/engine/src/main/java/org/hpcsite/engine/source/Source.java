package org.hpcsite.engine.source;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.hpcsite.files.Folders;
import org.hpcsite.files.Sha256;
import org.hpcsite.lock.Lock;
import org.hpcsite.problem.HpcException;
import org.hpcsite.store.SourceIdentity;
import org.jspecify.annotations.Nullable;

/**
 * A project's source as it was when it was read.
 *
 * @param files the names of its files below {@code folder}, in order
 */
public record Source(Path folder, List<String> files, SourceIdentity identity) {
  public static final String PROJECT_FILE = "hpc.yaml";

  /** The file that marks a folder of a study's results, which is not source even once committed. */
  public static final String RESULTS_MARKER = ".hpc-results";

  /**
   * Reads a working folder, with its uncommitted edits.
   *
   * @param excluded folders that are not source even if they lie inside it
   */
  public static Source working(Path folder, List<Path> excluded) {
    List<Path> inside = excluded.stream().filter(path -> !folder.startsWith(path)).toList();
    Git git = new Git(folder);
    List<String> files = git.isCheckout() ? SourceListing.byGit(folder, inside) : List.of();
    if (files.isEmpty()) {
      return of(folder, SourceListing.byWalking(folder, inside), null, false);
    }
    if (!files.contains(PROJECT_FILE)) {
      throw new HpcException(
          folder.resolve(PROJECT_FILE)
              + " is ignored by git, so it is not part of the source. Run: git add -f "
              + PROJECT_FILE);
    }
    String commit = git.ask("rev-parse", "-q", "--verify", "HEAD").orElse(null);
    boolean dirty = !git.run("status", "--porcelain", "--", ".", ":!" + Lock.FOLDER).isEmpty();
    return of(folder, files, commit, dirty);
  }

  private static Source of(
      Path folder, List<String> listed, @Nullable String commit, boolean dirty) {
    Map<String, String> files = fingerprints(folder, listed);
    return new Source(
        folder,
        List.copyOf(files.keySet()),
        new SourceIdentity(digest(files), commit, null, dirty));
  }

  /**
   * Reads a git tag of the checkout that holds {@code folder}, keeping its files in {@code cache}.
   */
  public static Source tagged(Path folder, String tag, Path cache) {
    TagExport export = TagExport.of(folder, tag, cache);
    if (!Files.exists(export.folder().resolve(PROJECT_FILE))) {
      throw new HpcException(
          "The tag " + tag + " has no " + PROJECT_FILE + ". Commit one, and make a new tag.");
    }
    List<String> files =
        Folders.files(export.folder()).stream()
            .filter(name -> !name.startsWith(Lock.FOLDER + "/"))
            .toList();
    return new Source(
        export.folder(),
        files,
        new SourceIdentity(digest(export.folder(), files), export.commit(), tag, false));
  }

  /** Returns the newest tag that the checkout descends from. */
  public Optional<String> nearestTag() {
    return identity.commit() == null
        ? Optional.empty()
        : new Git(folder).ask("describe", "--tags", "--abbrev=0");
  }

  /** Copies the source into a new folder, so that later edits do not reach the build. */
  public void captureTo(Path capture) {
    Folders.delete(capture);
    forEachPresent(
        folder, files, name -> Folders.copyFile(folder.resolve(name), capture.resolve(name)));
    if (!digest(capture, files).equals(identity.digest())) {
      throw new HpcException(
          "The source in "
              + folder
              + " changed while it was being captured. Run the same command again.");
    }
  }

  /** Returns, by name, what a source's digest covers of each of its files that is still there. */
  public static Map<String, String> fingerprints(Path folder, List<String> files) {
    Map<String, String> all = new TreeMap<>();
    forEachPresent(folder, files, name -> all.put(name, fingerprint(folder.resolve(name))));
    return all;
  }

  static String digest(Path folder, List<String> files) {
    return digest(fingerprints(folder, files));
  }

  private static String digest(Map<String, String> fingerprints) {
    List<String> parts = new ArrayList<>();
    fingerprints.forEach((name, fingerprint) -> parts.addAll(List.of(name, fingerprint)));
    return Sha256.ofAll(parts);
  }

  /** Editors and running jobs delete their temporary files between a listing and its use. */
  private static void forEachPresent(Path folder, List<String> files, Consumer<String> work) {
    for (String name : files) {
      try {
        work.accept(name);
      } catch (HpcException e) {
        if (!Files.notExists(folder.resolve(name), LinkOption.NOFOLLOW_LINKS)) {
          throw e;
        }
      }
    }
  }

  /** Returns what matters of a file to a build: its content, and whether it is a program. */
  static String fingerprint(Path file) {
    try {
      boolean program =
          !Files.isSymbolicLink(file)
              && Files.getPosixFilePermissions(file).contains(PosixFilePermission.OWNER_EXECUTE);
      return Sha256.ofEntry(file) + (program ? "x" : "");
    } catch (IOException e) {
      throw HpcException.cannot("read " + file, e);
    }
  }
}
