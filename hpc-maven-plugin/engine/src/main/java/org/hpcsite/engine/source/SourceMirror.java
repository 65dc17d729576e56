package org.hpcsite.engine.source;

import java.nio.file.Path;
import java.util.Set;
import java.util.TreeSet;
import org.hpcsite.files.Folders;

/** Keeps an incremental build's copy of the source in step with a capture. */
public final class SourceMirror {
  private SourceMirror() {}

  /**
   * Makes {@code mirror} equal to {@code capture}. A file that is the same keeps its modification
   * time and one that differs gets a new one, even when it goes back to older content, so the build
   * tool rebuilds exactly what changed.
   */
  public static void update(Path capture, Path mirror) {
    Set<String> missing = new TreeSet<>(Folders.files(capture));
    for (String name : Folders.files(mirror)) {
      Path copy = mirror.resolve(name);
      if (missing.contains(name)
          && Source.fingerprint(copy).equals(Source.fingerprint(capture.resolve(name)))) {
        missing.remove(name);
      } else {
        Folders.delete(copy);
      }
    }
    for (String name : missing) {
      Folders.delete(mirror.resolve(name));
      Folders.copyFile(capture.resolve(name), mirror.resolve(name));
    }
  }
}
