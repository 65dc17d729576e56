package org.hpcsite.store;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.hpcsite.files.Folders;
import org.hpcsite.files.Sha256;
import org.hpcsite.problem.HpcException;

/**
 * A lock between writers on a shared file system.
 *
 * <p>Some Lustre mounts have no {@code flock}, so the lock is a symbolic link whose text names its
 * owner: making one is atomic, and it never exists without that text. It outlives a killed owner,
 * so a waiter removes the lock of an owner that has ended. Two waiters must not both do so, or the
 * second would remove the first one's new lock; they take a second lock, named for the dead
 * holding, and look again.
 */
public final class FolderLock {
  private static final Duration PATIENCE = Duration.ofHours(2);
  private static final long LONGEST_PAUSE_MILLIS = 5000;

  private final Path path;
  private final Predicate<String> jobHasEnded;
  private final Consumer<String> progress;

  /**
   * Describes a lock, without taking it.
   *
   * @param jobHasEnded whether the scheduler says that a job has ended; no answer is false
   * @param progress is told when the lock has to be waited for
   */
  public FolderLock(Path path, Predicate<String> jobHasEnded, Consumer<String> progress) {
    this.path = path;
    this.jobHasEnded = jobHasEnded;
    this.progress = progress;
  }

  /** Does the work while holding the lock. */
  public void hold(Runnable work) {
    acquire();
    try {
      work.run();
    } finally {
      Folders.delete(path);
    }
  }

  private void acquire() {
    Folders.create(Folders.parent(path));
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    long pause = 20;
    LockOwner announced = null;
    while (!tryCreate()) {
      LockOwner owner = owner().orElse(null);
      if (owner == null) {
        continue;
      }
      if (hasEnded(owner)) {
        reclaim(owner);
        continue;
      }
      String advice =
          owner.describe() + ", which holds " + path + ". If it has ended, delete that link.";
      if (System.nanoTime() - deadline > 0) {
        throw new HpcException("Gave up waiting for " + advice);
      }
      if (!owner.equals(announced)) {
        progress.accept("Waiting for " + advice);
        announced = owner;
      }
      sleep(pause);
      pause = Math.min(pause * 3 / 2, LONGEST_PAUSE_MILLIS);
    }
  }

  private boolean hasEnded(LockOwner owner) {
    return owner.isOnThisHost()
        ? !owner.isRunningHere()
        : !owner.job().isEmpty() && jobHasEnded.test(owner.job());
  }

  private void reclaim(LockOwner dead) {
    Path guard = path.resolveSibling("reclaim-" + Sha256.of(dead.text()).substring(0, 16));
    new FolderLock(guard, jobHasEnded, progress)
        .hold(
            () -> {
              if (owner().equals(Optional.of(dead))) {
                Folders.delete(path);
              }
            });
  }

  private boolean tryCreate() {
    try {
      Files.createSymbolicLink(path, Path.of(LockOwner.thisProcess().text()));
      return true;
    } catch (FileAlreadyExistsException held) {
      return false;
    } catch (IOException e) {
      throw HpcException.cannot("take the lock " + path, e);
    }
  }

  private Optional<LockOwner> owner() {
    try {
      return Optional.of(
          LockOwner.parse(Files.readSymbolicLink(path).toString())
              .orElseThrow(
                  () -> new HpcException(path + " is not a lock of this program. Delete it.")));
    } catch (NoSuchFileException released) {
      return Optional.empty();
    } catch (IOException e) {
      throw HpcException.cannot("read the lock " + path, e);
    }
  }

  private static void sleep(long millis) {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new HpcException("Interrupted while waiting for a lock.", e);
    }
  }
}
