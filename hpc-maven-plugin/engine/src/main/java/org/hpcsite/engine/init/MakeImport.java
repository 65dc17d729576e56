package org.hpcsite.engine.init;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.hpcsite.project.BuilderKind;

/** Makes an hpc.yaml of a Makefile, with a script package that runs make. */
final class MakeImport {
  /** In the order in which make looks for them. */
  static final List<String> FILES = List.of("GNUmakefile", "makefile", "Makefile");

  private static final String MAKE = "make -j\"$HPC_JOBS\"";

  private MakeImport() {}

  static ProjectDraft of(Path file, String path) {
    MakeOutline outline = new MakeOutline(SavedText.read(file, "a Makefile"));
    List<String> programs = outline.programs();
    String name = programs.size() == 1 ? fileName(programs.get(0)) : "";
    ProjectDraft project = new ProjectDraft(file, path, name, BuilderKind.SCRIPT);
    project.version(outline.value("VERSION"));

    List<String> lines = new ArrayList<>(List.of(MAKE));
    List<String> prefixes = outline.installPrefixes();
    String doubt;
    if (!prefixes.isEmpty()) {
      lines.add(
          prefixes.stream()
              .reduce("make install", (line, each) -> line + " " + each + "=\"$PREFIX\""));
      doubt = "make can build in parallel, and its install rule writes only below $PREFIX.";
    } else if (!programs.isEmpty()) {
      lines.add("install -D -t \"$PREFIX/bin\" " + String.join(" ", programs));
      doubt = "make can build in parallel, and these are the programs that it leaves.";
    } else {
      doubt = "this installs nothing. Add a line that copies your program into \"$PREFIX/bin\".";
    }
    project.pack().in("script").guess("run", lines, doubt);

    if (programs.isEmpty()) {
      project.noCase(List.of("PROGRAM"), file.getFileName() + " does not show its programs");
    } else if (outline.usesMpi()) {
      String program = fileName(programs.get(0));
      project.agreeing(
          program,
          List.of(program),
          ProjectDraft.USUAL_RANKS,
          "the first program, with no arguments.");
    } else {
      project.noCase(List.of(fileName(programs.get(0))), file.getFileName() + " does not use MPI");
    }
    return project;
  }

  private static String fileName(String program) {
    return program.substring(program.lastIndexOf('/') + 1);
  }
}
