package org.hpcsite.engine.install;

import java.nio.file.Path;
import java.util.Map;
import org.hpcsite.engine.source.Source;
import org.hpcsite.files.Folders;
import org.hpcsite.files.VersionedFile;
import org.hpcsite.store.InstalledTree;

/**
 * The source that a tree was built from. It is apart from the manifest because it grows with the
 * project, and hpc:status reads every manifest of a store.
 *
 * @param files the checksum of each file, with an x after a program's
 */
record SourceFiles(Map<String, String> files) {
  private static final String FILE_NAME = "source-files.json";

  private static final VersionedFile<SourceFiles> FILE =
      new VersionedFile<>(
          "list of source files",
          1,
          SourceFiles.class,
          "Install the tree again: mvn hpc:install -Dhpc.fresh");

  static SourceFiles of(InstalledTree tree) {
    return FILE.read(tree.folder().resolve(FILE_NAME));
  }

  static void record(Path source, Path tree) {
    FILE.write(
        tree.resolve(FILE_NAME),
        new SourceFiles(Source.fingerprints(source, Folders.files(source))));
  }
}
