package org.hpcsite.engine.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.util.Collection;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.hpcsite.engine.source.Source;
import org.hpcsite.files.AtomicFiles;
import org.hpcsite.files.Folders;
import org.hpcsite.problem.HpcException;
import org.hpcsite.site.Target;
import org.hpcsite.smoke.study.Measurement;
import org.hpcsite.smoke.study.Results;
import org.jspecify.annotations.Nullable;

/** The folder that holds the results of one study, on one backend, under one label. */
record Shelf(Path folder) {
  private static final String SUPERSEDED = ".superseded";
  private static final String JSON = ".json";
  private static final String LOG = ".log";
  private static final String CUT_OFF_LOG = ".cut-off.log";

  static Shelf of(Path results, String study, Target target, @Nullable String label) {
    String name =
        target.site().name() + "-" + target.backend().name() + (label == null ? "" : "@" + label);
    return new Shelf(results.resolve(study).resolve(name));
  }

  Path result(String name) {
    return folder.resolve(name + JSON);
  }

  Path log(String name) {
    return folder.resolve(name + LOG);
  }

  /** Returns the log of the last run that was ended from outside. */
  Path cutOffLog(String name) {
    return folder.resolve(name + CUT_OFF_LOG);
  }

  Path work(String name) {
    return folder.resolve(name + Results.WORK_SUFFIX);
  }

  Path superseded() {
    return folder.resolve(SUPERSEDED);
  }

  /** Makes the folder, marked so that what it holds never counts as a change to the source. */
  void open() {
    Path marker = folder.resolve(Source.RESULTS_MARKER);
    if (!Files.exists(marker)) {
      AtomicFiles.write(
          marker,
          "This folder holds results of hpc:bench. It is no part of the project's source.\n");
    }
  }

  /** Returns the results by name, and tells of each file that is not one. */
  Map<String, Measurement> read(Consumer<HpcException> unusable) {
    Map<String, Measurement> results = new TreeMap<>();
    for (Path file : Folders.list(folder)) {
      String name = String.valueOf(file.getFileName());
      if (name.endsWith(JSON) && !name.startsWith(".")) {
        try {
          Measurement.read(file)
              .ifPresent(
                  result -> results.put(name.substring(0, name.length() - JSON.length()), result));
        } catch (HpcException e) {
          unusable.accept(e);
        }
      }
    }
    return results;
  }

  /**
   * Moves results, with their logs and files, to where no report looks. They cost too much to
   * delete.
   */
  Path setAside(Collection<String> names) {
    Path aside = superseded().resolve(Instant.now().toString().replace(":", ""));
    for (String name : names) {
      Stream.of(result(name), log(name), cutOffLog(name), work(name))
          .forEach(path -> move(path, aside.resolve(path.getFileName())));
    }
    return aside;
  }

  /** Makes a run's folder empty, and keeps the log of an earlier start. */
  void prepare(String name) {
    move(log(name), cutOffLog(name));
    Folders.delete(work(name));
    Folders.create(work(name));
  }

  private static void move(Path from, Path to) {
    try {
      if (Files.exists(from)) {
        Folders.create(Folders.parent(to));
        Files.move(from, to, StandardCopyOption.REPLACE_EXISTING);
      }
    } catch (IOException e) {
      throw HpcException.cannot("move " + from, e);
    }
  }
}
