package org.hpcsite.maven.host;

import java.io.File;
import java.util.List;
import org.apache.maven.project.MavenProject;
import org.eclipse.aether.artifact.Artifact;
import org.eclipse.aether.repository.WorkspaceReader;
import org.eclipse.aether.repository.WorkspaceRepository;
import org.jspecify.annotations.Nullable;

/** Lets Resolver find the captured source's own modules, which no repository has. */
record ReactorWorkspace(Reactor reactor) implements WorkspaceReader {
  private static final WorkspaceRepository REPOSITORY = new WorkspaceRepository("hpc-source");

  @Override
  public WorkspaceRepository getRepository() {
    return REPOSITORY;
  }

  @Override
  public @Nullable File findArtifact(Artifact artifact) {
    return reactor
        .find(artifact)
        .map(
            module ->
                artifact.getExtension().equals("pom")
                    ? module.getFile()
                    : Reactor.jarOf(module).toFile())
        .orElse(null);
  }

  @Override
  public List<String> findVersions(Artifact artifact) {
    return reactor.find(artifact).map(MavenProject::getVersion).stream().toList();
  }
}
