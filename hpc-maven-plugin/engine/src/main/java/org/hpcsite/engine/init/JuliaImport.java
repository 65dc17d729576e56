package org.hpcsite.engine.init;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import org.hpcsite.project.BuilderKind;

/** Makes an hpc.yaml of a Julia Project.toml. */
final class JuliaImport {
  private JuliaImport() {}

  static ProjectDraft of(Path file, String path, JsonNode toml) {
    ProjectDraft project =
        new ProjectDraft(file, path, toml.path("name").asText(), BuilderKind.JULIA);
    project.version(toml.path("version").asText());
    project.noCase(List.of("julia", "SCRIPT"), "a Project.toml names no program");
    return project;
  }
}
