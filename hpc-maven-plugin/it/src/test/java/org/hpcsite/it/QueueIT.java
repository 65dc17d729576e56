package org.hpcsite.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.hpcsite.replica.Replica;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Jobs that wait in a queue, seen from shells that come and go. */
class QueueIT {
  private static final String GENOA = "tcn[1-2]";

  private Replica replica;
  private Sandbox user;

  @BeforeEach
  void logIn(@TempDir Path folder) {
    replica = Replica.start("snellius");
    user = Sandbox.withProject(folder, "heat").on(replica);
    user.configure("snellius", "account: demo\n");
  }

  @AfterEach
  void logOut() {
    replica.close();
  }

  @Test
  void queuedInstallAndCertifyFinishInOrderWithNobodyWaiting() throws Exception {
    replica.control("drain", GENOA);
    String[] both = {"hpc:install", "hpc:certify", "-Dsite=snellius", "-Dhpc.wait=false"};
    user.mvn(both).succeeded().said("install job 1 submitted", "certify job 2 submitted");
    user.mvn(both).succeeded().said("install job 1 was already submitted").neverSaid("job 3");
    user.mvn("hpc:status", "-Dsite=snellius").succeeded().said("queued", "Dependency");

    user.write("heat.c", "an edit that must not reach the job");
    replica.control("restart-controller");
    replica.control("resume", GENOA);
    eventually(() -> replica.output("squeue", "--noheader").isEmpty());

    assertThat(states()).containsExactly("COMPLETED", "COMPLETED");
    user.mvn("hpc:status", "-Dsite=snellius").succeeded().said("certified");
    assertThat(user.trees()).hasSize(1);
  }

  @Test
  void ctrlCLeavesTheJobQueuedAndTheSameCommandReattaches() throws Exception {
    replica.control("drain", GENOA);
    Path first = user.base.resolve("first.log");
    Process maven = startInstall(first);
    eventually(() -> Sandbox.read(first).contains("is queued ("));
    user.shell("kill -INT -- -" + maven.pid()).succeeded();
    assertThat(maven.waitFor()).isEqualTo(130);
    assertThat(Sandbox.read(first)).contains("install job 1 will go on");

    Path second = user.base.resolve("second.log");
    maven = startInstall(second);
    eventually(() -> Sandbox.read(second).contains("is queued ("));
    replica.control("resume", GENOA);
    new Run(maven.waitFor(), Sandbox.read(second))
        .succeeded()
        .said("reattaching", "Compiling heat", "Installed heat");
    assertThat(states()).hasSize(1);
  }

  @Test
  void aControllerThatStopsInTheMiddleOfABuildCostsNothing() throws Exception {
    Path building = user.base.resolve("building");
    String pause = "touch '" + building + "'; while [ -e '" + building + "' ]; do sleep 0.2; done";
    user.write(
        "CMakeLists.txt",
        Sandbox.read(user.project.resolve("CMakeLists.txt"))
            + "execute_process(COMMAND sh -c \""
            + pause
            + "\")\n");
    Path log = user.base.resolve("install.log");
    Process maven = startInstall(log);
    eventually(() -> Files.exists(building));

    replica.control("stop-controller");
    eventually(() -> Sandbox.read(log).contains("Still waiting."));
    replica.control("start-controller");
    assertThat(states()).containsExactly("RUNNING");
    Files.delete(building);

    new Run(maven.waitFor(), Sandbox.read(log))
        .succeeded()
        .said("Installed heat")
        .neverSaid("job 2");
    assertThat(user.onlyTree().manifest().differences(user.onlyTree().folder())).isEmpty();
  }

  @Test
  void cancelEmptiesTheQueueAndTellsTheShellThatWaits() throws Exception {
    replica.control("drain", GENOA);
    Path log = user.base.resolve("install.log");
    Process maven = startInstall(log);
    eventually(() -> Sandbox.read(log).contains("is queued ("));

    user.mvn("hpc:cancel", "-Dsite=snellius").succeeded().said("install job 1", "was cancelled");
    assertThat(states()).containsExactly("CANCELLED");
    new Run(maven.waitFor(), Sandbox.read(log))
        .refused()
        .said("was cancelled", "Run the same command again");
    assertThat(user.trees()).isEmpty();
  }

  @Test
  void aDevelopmentBuildRunsAtOnceInAHeldAllocation() {
    List<String> salloc =
        new ArrayList<>(List.of("salloc", "--partition=genoa", "--cpus-per-task=24"));
    salloc.addAll(user.maven("hpc:install", "-Dsite=snellius"));
    user.run(salloc).succeeded().said("the allocation that you hold", "Installed heat");
    assertThat(states()).hasSize(1);
  }

  @Test
  void aForgottenSiteRunsNothingOnALoginNode() {
    user.mvn("hpc:install").refused().said("login node", "-Dsite=local");
    List<String> cancel = new ArrayList<>(user.maven("hpc:cancel"));
    cancel.removeIf(word -> word.startsWith("-Dhpc.root="));
    user.run(cancel).refused().said("login node").neverSaid("Nothing to cancel");
    assertThat(user.store.jobs()).doesNotExist();
  }

  /** Starts Maven in a process group of its own, as a terminal's shell does. */
  private Process startInstall(Path log) throws IOException {
    List<String> words = new ArrayList<>(List.of("--default-signal", "setsid"));
    words.addAll(user.maven("hpc:install", "-Dsite=snellius"));
    return user.builder(words).redirectErrorStream(true).redirectOutput(log.toFile()).start();
  }

  private List<String> states() {
    return replica.output("squeue", "--noheader", "--states=all", "--format=%T").lines().toList();
  }

  private static void eventually(BooleanSupplier condition) throws InterruptedException {
    for (int polls = 0; !condition.getAsBoolean(); polls++) {
      assertThat(polls).as("quarters of a second waited").isLessThan(1200);
      Thread.sleep(250);
    }
  }
}
