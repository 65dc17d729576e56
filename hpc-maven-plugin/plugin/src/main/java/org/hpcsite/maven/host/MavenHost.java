package org.hpcsite.maven.host;

import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.execution.MavenExecutionRequest;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.plugin.descriptor.PluginDescriptor;
import org.apache.maven.project.MavenProject;
import org.apache.maven.project.ProjectBuilder;
import org.eclipse.aether.RepositorySystem;
import org.hpcsite.engine.host.BuiltJars;
import org.hpcsite.engine.host.Host;
import org.hpcsite.engine.process.Command;
import org.jspecify.annotations.Nullable;

/** The running Maven, with its settings and local repository. */
public record MavenHost(
    MavenSession session,
    PluginDescriptor plugin,
    ProjectBuilder projects,
    RepositorySystem resolver)
    implements Host {

  private static final String FIXED_TIME = "2026-01-01T00:00:00Z";

  @Override
  public List<Path> engineJars() {
    return plugin.getArtifacts().stream()
        .filter(artifact -> !artifact.getArtifactId().equals(plugin.getArtifactId()))
        // Maven 3.8 adds plexus-utils to every plugin.
        .filter(artifact -> !artifact.getArtifactId().equals("plexus-utils"))
        .map(Artifact::getFile)
        .map(File::toPath)
        .toList();
  }

  @Override
  public String versionOf(Path pom) {
    MavenProject current = session.getCurrentProject();
    boolean loaded = current != null && pom.toFile().equals(current.getFile());
    return (loaded ? current : Reactor.read(this, pom).root()).getVersion();
  }

  @Override
  public Command jarCommand(Path sourceRoot, Path packageFolder) {
    Reactor reactor = Reactor.around(this, sourceRoot, packageFolder);
    Command command =
        maven()
            .plus(
                "-f",
                reactor.root().getFile().toString(),
                "-am",
                "-pl",
                selection(reactor, packageFolder))
            .plus("-DskipTests", "-Dproject.build.outputTimestamp=" + FIXED_TIME, "package");
    return command.in(reactor.root().getBasedir().toPath());
  }

  @Override
  public BuiltJars collectJars(Path sourceRoot, Path packageFolder) {
    Reactor reactor = Reactor.around(this, sourceRoot, packageFolder);
    return new JarCollector(this, reactor).collect(reactor.jarModulesIn(packageFolder));
  }

  private static String selection(Reactor reactor, Path packageFolder) {
    return reactor.jarModulesIn(packageFolder).stream()
        .map(module -> module.getGroupId() + ":" + module.getArtifactId())
        .collect(Collectors.joining(","));
  }

  /** Returns the command that starts this same Maven, on the same JDK and repositories. */
  private Command maven() {
    MavenExecutionRequest request = session.getRequest();
    Path home = Path.of(session.getSystemProperties().getProperty("maven.home"));
    Command command =
        Command.of(home.resolve("bin/mvn").toString(), "-B", "-ntp")
            .plus("-Dmaven.repo.local=" + session.getLocalRepository().getBasedir())
            .plus(settings("-s", request.getUserSettingsFile()))
            .plus(settings("-gs", request.getGlobalSettingsFile()))
            .with("JAVA_HOME", System.getProperty("java.home"))
            .without(Pattern.compile("MAVEN_(ARGS|BASEDIR|PROJECTBASEDIR|CMD_LINE_ARGS)"));
    return request.isOffline() ? command.plus("-o") : command;
  }

  private static List<String> settings(String option, @Nullable File file) {
    return file != null && file.isFile() ? List.of(option, file.getAbsolutePath()) : List.of();
  }
}
