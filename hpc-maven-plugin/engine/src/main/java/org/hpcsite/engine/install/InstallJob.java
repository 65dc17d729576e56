package org.hpcsite.engine.install;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.hpcsite.engine.build.BuildSite;
import org.hpcsite.engine.build.BuildStep;
import org.hpcsite.engine.console.Console;
import org.hpcsite.engine.process.Command;
import org.hpcsite.engine.process.Shell;
import org.hpcsite.engine.source.Source;
import org.hpcsite.engine.source.SourceMirror;
import org.hpcsite.engine.toolchain.Toolchains;
import org.hpcsite.engine.tracking.Schedulers;
import org.hpcsite.files.AtomicFiles;
import org.hpcsite.files.Folders;
import org.hpcsite.problem.HpcException;
import org.hpcsite.store.FolderLock;
import org.hpcsite.store.InstalledTree;
import org.hpcsite.store.Manifest;
import org.hpcsite.store.Publisher;

/** Carries out an install plan: builds, checks and publishes, with no Maven and no network. */
public final class InstallJob {
  private final InstallPlan plan;
  private final Console console;
  private final Path tree;
  private final Path buildFolder;

  public InstallJob(InstallPlan plan, Console console) {
    this.plan = plan;
    this.console = console;
    tree = plan.store().build(plan.key());
    buildFolder = Path.of(plan.buildFolder());
  }

  /** Returns the line that sums up a successful install. */
  public String run() {
    Toolchains.verify(plan.target(), plan.lock(), null);
    if (!Files.isDirectory(plan.stageFolder().source())) {
      throw new HpcException(
          "The captured source "
              + plan.stageFolder().source()
              + " is not there. The work root must stay until the job"
              + " ends, on a file system that compute nodes see. Choose one with -Dhpc.work, and install again.");
    }
    // A job that was requeued after it had sealed its build must not rebuild what may be in use.
    if (!Files.exists(tree.resolve(Manifest.FILE_NAME))) {
      locked(Path.of(buildFolder + ".lock"), this::buildOrLeaveNothing);
    }
    InstalledTree build = InstalledTree.read(tree);
    console.step(
        "Publishing " + plan.tree(),
        () -> locked(plan.store().lock("publish"), () -> publish(build)));
    Folders.delete(plan.stageFolder().folder());
    if (plan.source().isRelease()) {
      Folders.delete(buildFolder);
    }
    boolean ran = BuildChecks.ranOnItsDevice(plan, build.manifest().skippedChecks());
    return "Installed "
        + plan.tree()
        + (ran ? "" : " (built, not run on a device)")
        + " in "
        + plan.store().link(plan.tree());
  }

  private void buildOrLeaveNothing() {
    try {
      build();
    } catch (HpcException e) {
      Folders.delete(tree);
      throw e;
    }
  }

  private void build() {
    if (plan.clean()) {
      Folders.delete(buildFolder);
    }
    SourceMirror.update(plan.stageFolder().source(), BuildSite.sourceIn(buildFolder));
    startTree();
    Map<String, List<String>> commands = new LinkedHashMap<>();
    for (BuildStep step : plan.steps()) {
      BuildStep.run(step.title(), command(step), plan.log(), console);
      commands
          .computeIfAbsent(step.pack(), pack -> new ArrayList<>())
          .add(Shell.join(step.command()));
    }
    requireProducts();
    List<String> skipped = new BuildChecks(plan, tree, console).run();
    Manifest manifest =
        new Manifest(
            plan.tree(),
            plan.target().site().name(),
            plan.key(),
            plan.inputs(),
            Instant.now().truncatedTo(ChronoUnit.SECONDS).toString(),
            plan.source(),
            plan.lock(),
            commands,
            skipped,
            Manifest.checksums(tree));
    Manifest.FILE.write(tree.resolve(Manifest.FILE_NAME), manifest);
  }

  private void startTree() {
    Folders.delete(tree);
    Folders.copy(plan.stageFolder().tree(), tree);
    if (plan.runtime() != null) {
      Folders.copy(Path.of(plan.runtime()), tree.resolve("runtime"));
    }
    AtomicFiles.copy(
        plan.stageFolder().source().resolve(Source.PROJECT_FILE),
        tree.resolve(Source.PROJECT_FILE));
    AtomicFiles.write(tree.resolve("env.sh"), TreeEnvironment.render(plan));
  }

  private Command command(BuildStep step) {
    int threads = Math.min(plan.threads(), Runtime.getRuntime().availableProcessors());
    return Command.of(step.command())
        .in(buildFolder)
        .with("CMAKE_BUILD_PARALLEL_LEVEL", Integer.toString(threads))
        .with("TMPDIR", Folders.create(buildFolder.resolve("tmp")).toString())
        // Compilers then give __DATE__ and __TIME__ a fixed value.
        .with("SOURCE_DATE_EPOCH", "946684800");
  }

  private void requireProducts() {
    Set<String> ours = Set.of("env.sh", Source.PROJECT_FILE);
    if (ours.containsAll(Folders.files(tree))) {
      throw new HpcException(
          "The build succeeded but installed no file. Add a rule such as install(TARGETS "
              + plan.tree().name()
              + ") to CMakeLists.txt.");
    }
  }

  private void publish(InstalledTree build) {
    try {
      NativeArtifact.stage(plan, tree);
      new Publisher(plan.store()).publish(build, plan.stageFolder().repository());
    } catch (HpcException e) {
      if (!plan.store().isLinked(plan.key())) {
        Folders.delete(tree);
      }
      throw e;
    }
  }

  private void locked(Path lock, Runnable work) {
    new FolderLock(lock, Schedulers::hasEnded, console::info).hold(work);
  }
}
