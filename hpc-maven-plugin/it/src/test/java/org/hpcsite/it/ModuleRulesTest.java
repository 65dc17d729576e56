package org.hpcsite.it;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.library.dependencies.SlicesRuleDefinition;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.hpcsite.files.Folders;
import org.hpcsite.site.Recipes;
import org.junit.jupiter.api.Test;

/** The rules of docs/architecture.md. */
class ModuleRulesTest {
  private static final List<String> MODULES =
      List.of(
          "site-recipes",
          "wheelhouse-like-repo",
          "smoke-tests",
          "hpc-maven-plugin/engine",
          "hpc-maven-plugin/plugin",
          "solver");

  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .importPaths(
              MODULES.stream()
                  .map(module -> checkout().resolve(module + "/target/classes"))
                  .toList());

  @Test
  void eachModuleUsesOnlyThoseBelowIt() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .ensureAllClassesAreContainedInArchitecture()
        .layer("recipes")
        .definedBy(
            Stream.of("problem", "files", "yaml", "site", "project", "lock")
                .map(p -> "org.hpcsite." + p + "..")
                .toArray(String[]::new))
        .layer("store")
        .definedBy("org.hpcsite.store..")
        .layer("smoke")
        .definedBy("org.hpcsite.smoke..")
        .layer("engine")
        .definedBy("org.hpcsite.engine..")
        .layer("plugin")
        .definedBy("org.hpcsite.maven..")
        .layer("solver")
        .definedBy("org.hpcsite.percola..")
        .whereLayer("recipes")
        .mayNotAccessAnyLayer()
        .whereLayer("store")
        .mayOnlyAccessLayers("recipes")
        .whereLayer("smoke")
        .mayOnlyAccessLayers("recipes", "store")
        .whereLayer("engine")
        .mayOnlyAccessLayers("recipes", "store", "smoke")
        .whereLayer("plugin")
        .mayOnlyAccessLayers("recipes", "store", "smoke", "engine")
        .whereLayer("solver")
        .mayNotAccessAnyLayer()
        .check(CLASSES);
  }

  @Test
  void onlyThePluginImportsMaven() {
    noClasses()
        .that()
        .resideOutsideOfPackage("org.hpcsite.maven..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.apache.maven..", "org.eclipse.aether..")
        .check(CLASSES);
  }

  @Test
  void onlyOnePackageStartsProcesses() {
    noClasses()
        .that()
        .resideOutsideOfPackage("org.hpcsite.engine.process")
        .should()
        .dependOnClassesThat()
        .belongToAnyOf(ProcessBuilder.class)
        .check(CLASSES);
  }

  @Test
  void theEnginesPackagesHaveNoCycles() {
    SlicesRuleDefinition.slices()
        .matching("org.hpcsite.engine.(*)..")
        .should()
        .beFreeOfCycles()
        .check(CLASSES);
  }

  @Test
  void toolkitSourceNamesNoSiteAndNotTheSolver() {
    Stream<String> sites = Recipes.builtInNames().stream().filter(name -> !name.equals("local"));
    // Two sites' names are also English words, so a name counts in quotes or before a slash.
    Pattern named =
        Pattern.compile(
            "percola|" + sites.map(site -> "\"" + site + "[\"/]").collect(Collectors.joining("|")));
    for (String module : MODULES.subList(0, MODULES.indexOf("solver"))) {
      Path sources = checkout().resolve(module + "/src/main/java");
      assertThat(Folders.files(sources))
          .isNotEmpty()
          .filteredOn(file -> named.matcher(contentOf(sources.resolve(file).toFile())).find())
          .isEmpty();
    }
  }

  private static Path checkout() {
    return Path.of("../..");
  }
}
