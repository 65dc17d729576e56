package org.hpcsite.engine.build;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.hpcsite.engine.host.BuiltJars;
import org.hpcsite.engine.host.Host;
import org.hpcsite.engine.host.Resolved;
import org.hpcsite.engine.process.Command;
import org.hpcsite.files.Folders;
import org.hpcsite.files.Sha256;
import org.hpcsite.problem.HpcException;
import org.hpcsite.project.ProjectPackage;
import org.hpcsite.store.members.MemberPoms;
import org.hpcsite.store.repository.Coordinates;
import org.hpcsite.store.repository.Pom;

/**
 * Builds jars on the login node, once for all backends. The tree gets them and their run-time
 * dependencies in {@code lib/java}, and the repository gets them under the tree's version.
 */
final class MavenBuilder implements Builder {
  private final Host host;
  private final Map<String, BuiltJars> built = new HashMap<>();

  MavenBuilder(Host host) {
    this.host = host;
  }

  @Override
  public String buildFile() {
    return "pom.xml";
  }

  @Override
  public List<BuildStep> stagingSteps(ProjectPackage pack, Path source) {
    return List.of(new BuildStep(pack.name(), title(pack), command(pack, source).words()));
  }

  @Override
  public void stage(ProjectPackage pack, Stage stage) {
    BuiltJars jars = built.computeIfAbsent(pack.name(), name -> build(pack, stage));
    Set<Coordinates> own =
        jars.modules().stream().map(BuiltJars.Module::coordinates).collect(Collectors.toSet());
    UnaryOperator<Coordinates> published =
        c -> own.contains(c) ? c.withVersion(stage.version()) : c;
    Path repository = stage.folder().repository();
    Resolved.of(jars.downloads()).copyTo(repository, "The package " + pack.name());
    for (BuiltJars.Module module : jars.modules()) {
      Folders.copyFile(
          module.jar(), published.apply(module.coordinates()).file(repository, "", "jar"));
    }
    List<Pom.Dependency> pinned = new ArrayList<>();
    for (BuiltJars.Module module : jars.modules()) {
      Coordinates coordinates = published.apply(module.coordinates());
      List<Pom.Dependency> classPath =
          module.classPath().stream()
              .map(
                  d ->
                      new Pom.Dependency(
                          published.apply(d.coordinates()), d.classifier(), d.scope()))
              .toList();
      new Pom(coordinates, "jar", classPath).writeTo(repository);
      addToTree(coordinates, "", stage.folder());
      classPath.forEach(d -> addToTree(d.coordinates(), d.classifier(), stage.folder()));
      pinned.add(new Pom.Dependency(coordinates, "", "compile"));
      pinned.addAll(classPath);
    }
    MemberPoms.writeBom(bomOf(pinned.get(0).coordinates()), distinct(pinned), repository);
  }

  private static Coordinates bomOf(Coordinates jar) {
    return new Coordinates(jar.groupId(), jar.artifactId() + "-bom", jar.version());
  }

  /** Two modules may need one jar in different scopes, and a BOM names it once. */
  private static List<Pom.Dependency> distinct(List<Pom.Dependency> jars) {
    return jars.stream()
        .map(jar -> new Pom.Dependency(jar.coordinates(), jar.classifier(), "compile"))
        .distinct()
        .toList();
  }

  private BuiltJars build(ProjectPackage pack, Stage stage) {
    Path source = stage.scratch().resolve(pack.name());
    Folders.copy(stage.folder().source(), source);
    Path list = stage.scratch().resolve("." + pack.name() + ".resolved");
    Command command = host.recording(command(pack, source), list, List.of());
    BuildStep.run(title(pack), command, stage.log(), stage.console());
    BuiltJars jars = host.collectJars(source, source.resolve(pack.path()).normalize());
    Resolved.read(List.of(list)).write(stage.resolvedLists().resolve(pack.name() + ".build"));
    Resolved.of(jars.downloads()).write(stage.resolvedLists().resolve(pack.name() + ".run"));
    return jars;
  }

  private Command command(ProjectPackage pack, Path source) {
    return host.jarCommand(source, source.resolve(pack.path()).normalize())
        .plus(
            pack.options().entrySet().stream()
                .map(o -> "-D" + o.getKey() + "=" + o.getValue())
                .toList());
  }

  private static String title(ProjectPackage pack) {
    return "Building the jars of " + pack.name();
  }

  /** Names the jar without its version, so that a launcher script can name it. */
  private static void addToTree(Coordinates coordinates, String classifier, StageFolder stage) {
    Path jar = coordinates.file(stage.repository(), classifier, "jar");
    String name =
        coordinates.artifactId() + (classifier.isEmpty() ? "" : "-" + classifier) + ".jar";
    Path target = stage.tree().resolve("lib/java").resolve(name);
    if (Files.exists(target) && !Sha256.of(target).equals(Sha256.of(jar))) {
      throw new HpcException(
          "Two different jars would be lib/java/"
              + name
              + "; one is "
              + coordinates
              + ". Make the modules agree on one, with dependencyManagement or an exclusion.");
    }
    Folders.copyFile(jar, target);
  }
}
