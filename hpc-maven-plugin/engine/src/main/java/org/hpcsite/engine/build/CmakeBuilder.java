package org.hpcsite.engine.build;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.hpcsite.files.AtomicFiles;
import org.hpcsite.files.Folders;
import org.hpcsite.files.Resources;
import org.hpcsite.lock.Lock;
import org.hpcsite.lock.PinnedTool;
import org.hpcsite.lock.Tool;
import org.hpcsite.problem.HpcException;
import org.hpcsite.project.ProjectPackage;

/** Configures, builds, tests and installs a CMake project with the locked toolchain. */
public final class CmakeBuilder implements Builder {
  private static final Pattern VERSION = Pattern.compile("(\\d{1,4})\\.(\\d{1,4})");

  @Override
  public Optional<String> buildFile(ProjectPackage pack) {
    return Optional.of("CMakeLists.txt");
  }

  @Override
  public boolean copiesBetweenTrees() {
    return true;
  }

  @Override
  public List<BuildStep> steps(ProjectPackage pack, BuildSite site) {
    String name = pack.name();
    String cmake = site.lock().path(Tool.CMAKE);
    String build = site.buildOf(pack).toString();
    List<String> configure =
        new ArrayList<>(List.of(cmake, "-S", site.sourceOf(pack).toString(), "-B", build));
    if (pack.options().isEmpty()) {
      configure.add("--no-warn-unused-cli");
    }
    if (tracesAsJson(site.lock())) {
      configure.addAll(
          List.of(
              "--trace-expand", "--trace-format=json-v1", "--trace-redirect=" + trace(pack, site)));
    }
    CmakeVariables.of(pack, site)
        .forEach((variable, value) -> configure.add("-D" + variable + "=" + value));
    String libraries = site.tree().resolve("lib").toString();
    List<BuildStep> steps = new ArrayList<>();
    steps.add(BuildStep.of(name, "Configuring " + name, configure).offline());
    steps.add(
        BuildStep.of(name, "Compiling " + name, List.of(cmake, "--build", build))
            .offline()
            .prepending("LIBRARY_PATH", libraries));
    if (pack.cmake() != null && pack.cmake().ctest()) {
      List<String> ctest =
          new ArrayList<>(List.of(ctest(cmake), "--output-on-failure", "--no-tests=error"));
      ctest.addAll(pack.cmake().ctestArguments());
      steps.add(
          BuildStep.of(name, "Testing " + name, ctest)
              .in(site.buildOf(pack))
              .with(CmakeLauncher.environment(site.target())));
    }
    steps.replaceAll(
        step -> site.usesTree() ? step.prepending("LD_LIBRARY_PATH", libraries) : step);
    steps.add(
        BuildStep.of(name, "Installing " + name, List.of(cmake, "--install", build)).offline());
    return steps;
  }

  /**
   * CMake's cache keeps what it found in an earlier tree, and would go on building against that.
   */
  @Override
  public void before(ProjectPackage pack, BuildSite site) {
    AtomicFiles.write(
        CmakeVariables.fortranLauncher(site), Resources.text(CmakeBuilder.class, "relative.bash"));
    Path cache = site.buildOf(pack).resolve("CMakeCache.txt");
    if (!Files.exists(cache)) {
      return;
    }
    Set<String> given = CmakeVariables.of(pack, site).keySet();
    try {
      List<String> lines = new String(Files.readAllBytes(cache), UTF_8).lines().toList();
      String prefix = "CMAKE_INSTALL_PREFIX:PATH=";
      Optional<String> earlier =
          lines.stream()
              .filter(line -> line.startsWith(prefix))
              .map(line -> line.substring(prefix.length()))
              .findFirst();
      // CMake's own modules compare their notes with what is given, and search again.
      Predicate<String> renewed =
          line ->
              given.contains(line.split(":", 2)[0])
                  || line.startsWith("_GNUInstallDirs")
                  || line.startsWith("FIND_PACKAGE_MESSAGE");
      if (earlier.isEmpty()
          || (!earlier.get().equals(site.tree().toString())
              && lines.stream()
                  .anyMatch(line -> line.contains(earlier.get()) && !renewed.test(line)))) {
        Folders.delete(cache);
      }
    } catch (IOException e) {
      throw HpcException.cannot("read " + cache, e);
    }
  }

  @Override
  public void afterStep(ProjectPackage pack, BuildSite site) {
    Path trace = trace(pack, site);
    if (Files.exists(trace)) {
      try {
        CmakeDownloads.refuse(
            pack, trace, List.of(site.sourceRootOf(pack), site.buildOf(pack), site.tree()));
      } catch (HpcException e) {
        // What a first attempt has fetched from a local path must not satisfy a second.
        Folders.delete(site.buildOf(pack));
        throw e;
      }
      Folders.delete(trace);
    }
  }

  /** CMake's own list also has the variables that every package is given, needed or not. */
  @Override
  public List<String> warnings(ProjectPackage pack, List<String> output) {
    return output.stream()
        .dropWhile(line -> !line.contains("Manually-specified variables were not used"))
        .skip(1)
        .takeWhile(line -> line.startsWith("    "))
        .map(String::strip)
        .filter(
            name ->
                pack.options().keySet().stream().anyMatch(key -> key.split(":", 2)[0].equals(name)))
        .map(
            name ->
                pack.name()
                    + ": CMake did not use the option "
                    + name
                    + ". Check its spelling in hpc.yaml, or move it to the overrides of the backends that use it.")
        .toList();
  }

  private static Path trace(ProjectPackage pack, BuildSite site) {
    return site.buildOf(pack).resolve("hpc-trace.json");
  }

  private static boolean tracesAsJson(Lock lock) {
    Matcher version = VERSION.matcher(lock.find(Tool.CMAKE).map(PinnedTool::version).orElse(""));
    return !version.find()
        || Integer.parseInt(version.group(1)) > 3
        || Integer.parseInt(version.group(2)) >= 17;
  }

  /** Red Hat's cmake3 goes with a ctest3. */
  private static String ctest(String cmake) {
    Path program = Path.of(cmake);
    Path beside =
        program.resolveSibling(String.valueOf(program.getFileName()).replace("cmake", "ctest"));
    return !beside.equals(program) && Files.exists(beside) ? beside.toString() : "ctest";
  }
}
