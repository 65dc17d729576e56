package org.hpcsite.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import org.hpcsite.files.Folders;
import org.hpcsite.store.InstalledTree;
import org.hpcsite.store.Manifest;
import org.hpcsite.store.TreeName;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Development builds of a small CMake project with no POM, on this machine. */
class InstallIT {
  @TempDir Path base;
  private Sandbox user;

  @BeforeEach
  void copyProject() {
    user = Sandbox.withProject(base, "heat");
  }

  @Test
  void installsOnceThenRebuildsOnlyWhatChanged() {
    user.mvn("hpc:install")
        .succeeded()
        .said("Compiling heat: done in", "Installed heat-1.2.0-dev-");
    InstalledTree first = user.onlyTree();
    user.inTree(first, "heat --about")
        .succeeded()
        .said("built for cpu")
        .neverSaid(base.toString(), user.work.toString());
    assertThat(user.project.resolve("hpc-locks/local-cpu.json")).isRegularFile();
    assertThat(Folders.files(user.store.repository()))
        .anyMatch(name -> name.endsWith("-local-cpu.jar"));

    Map<String, String> before = Manifest.checksums(user.store.root());
    user.mvn("hpc:install").succeeded().said("up to date: nothing to do").neverSaid("Compiling");
    assertThat(Manifest.checksums(user.store.root())).isEqualTo(before);

    user.edit("about.c", "heat, built", "warmth, built");
    user.mvn("hpc:install").succeeded();
    InstalledTree second =
        user.trees().stream()
            .filter(tree -> !tree.name().equals(first.name()))
            .findFirst()
            .orElseThrow();
    assertThat(Sandbox.read(user.work.resolve("logs/" + second.name() + ".log")))
        .containsPattern("Building C object .*about.c")
        .doesNotContainPattern("Building C object .*heat.c");
    user.inTree(second, "heat --about").said("warmth, built");
    user.inTree(first, "heat --about").said("heat, built");
  }

  @Test
  void anotherToolchainOrCpuTargetGetsACleanBuildUnasked() {
    user.mvn("hpc:install").succeeded();
    TreeName first = user.onlyTree().name();

    user.configure(
        "local",
        "tools: {cc: gcc, mpicc: mpicc.mpich, mpicxx: mpicxx.mpich}\nbackends: {cpu: {cpuTarget: no-such-cpu}}\n");
    user.mvn("hpc:lock", "hpc:install").refused().said("Configuring heat failed", "no-such-cpu");
    user.configure("local", "tools: {cc: gcc, mpicc: mpicc.mpich, mpicxx: mpicxx.mpich}\n");
    user.mvn("hpc:install").succeeded();

    InstalledTree second =
        user.trees().stream().filter(tree -> !tree.name().equals(first)).findFirst().orElseThrow();
    user.inTree(second, "ldd \"$(command -v heat)\"").said("libmpich");
  }

  @Test
  void failedInstallLeavesTheEarlierOneUntouched() {
    user.mvn("hpc:install").succeeded();
    Map<String, String> trees = Manifest.checksums(user.store.trees());
    Map<String, String> repository = Manifest.checksums(user.store.repository());

    user.edit("about.c", "BACKEND,", "no_such_name,");
    user.mvn("hpc:install")
        .refused()
        .said("Compiling heat failed", "no_such_name", "The whole log is " + user.work);
    user.edit("about.c", "no_such_name,", "\"something else\",");
    user.mvn("hpc:install")
        .refused()
        .said("not what was asked for", "did not print built for cpu", "built for something else");

    assertThat(Manifest.checksums(user.store.trees())).isEqualTo(trees);
    assertThat(Manifest.checksums(user.store.repository())).isEqualTo(repository);
  }

  @Test
  void freshOrDamagedTreeIsRebuiltBesideTheBuildThatMayBeInUse() {
    user.mvn("hpc:install").succeeded();
    InstalledTree first = user.onlyTree();

    user.mvn("hpc:install", "-Dhpc.fresh").succeeded();
    InstalledTree second = user.onlyTree();
    assertThat(second.key()).isNotEqualTo(first.key());
    assertThat(first.manifest().differences(first.folder())).isEmpty();
    assertThat(Sandbox.read(user.work.resolve("logs/" + second.name() + ".log")))
        .containsPattern("Building C object .*heat.c");

    Folders.delete(second.folder().resolve("bin/heat"));
    user.mvn("hpc:install").succeeded().said("is damaged (bin/heat is missing)");
    user.inTree(user.onlyTree(), "heat --about").succeeded();
  }

  @Test
  void badInputGetsOneMessageAndBuildsNothing() {
    user.mvn("hpc:install", "-Dsite=snelius").refused().said("snelius", "snellius");
    user.mvn("hpc:install", "-Dbackend=h200").refused().said("h200", "h100");
    user.write("broken.yaml", "format: 1\nname: broken\nextends: local\nlaucher: {}\n");
    user.mvn("hpc:install", "-Dsite=broken.yaml").refused().said("broken.yaml:4", "launcher");
    user.write(
        "bare.yaml", "format: 1\nname: bare\nextends: local\ntools: {cxx: no-such-compiler}\n");
    user.mvn("hpc:install", "-Dsite=bare.yaml").refused().said("no-such-compiler");
    user.edit("hpc.yaml", "path: .", "path: src");
    user.mvn("hpc:install").refused().said("needs src/CMakeLists.txt, which does not exist");

    assertThat(user.store.root()).doesNotExist();
  }
}
