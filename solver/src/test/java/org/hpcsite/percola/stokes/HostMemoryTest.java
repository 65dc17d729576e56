package org.hpcsite.percola.stokes;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HostMemoryTest {
  @TempDir Path root;

  private void write(String file, String text) throws IOException {
    Files.createDirectories(root.resolve(file).getParent());
    Files.writeString(root.resolve(file), text + "\n");
  }

  @BeforeEach
  void giveTheMachineAGigabyte() throws IOException {
    write("proc/meminfo", "MemTotal:        1048576 kB\nMemFree:           1000 kB");
  }

  @Test
  void withNoControlGroupTheLimitIsTheMachines() {
    assertThat(HostMemory.limit(root)).isEqualTo(1L << 30);
  }

  @Test
  void theJobsControlGroupLimitsATaskBelowIt() throws IOException {
    write("proc/self/cgroup", "0::/slurm/job_7/step_0/task_0");
    write("sys/fs/cgroup/slurm/job_7/step_0/task_0/memory.max", "max");
    write("sys/fs/cgroup/slurm/job_7/memory.max", "5000000");
    assertThat(HostMemory.limit(root)).isEqualTo(5_000_000);
  }

  @Test
  void versionOneOfControlGroupsCountsToo() throws IOException {
    write("proc/self/cgroup", "5:cpuset:/slurm\n4:memory:/slurm/job_7");
    write("sys/fs/cgroup/memory/slurm/job_7/memory.limit_in_bytes", "7000000");
    assertThat(HostMemory.limit(root)).isEqualTo(7_000_000);
  }

  @Test
  void slurmsVariablesLimitAJobThatHasNoControlGroup() {
    assertThat(HostMemory.slurmLimit(Map.of("SLURM_MEM_PER_NODE", "500"))).isEqualTo(500L << 20);
    assertThat(
            HostMemory.slurmLimit(
                Map.of("SLURM_MEM_PER_CPU", "100", "SLURM_JOB_CPUS_PER_NODE", "4,6(x20)")))
        .isEqualTo(600L << 20);
    assertThat(HostMemory.slurmLimit(Map.of("SLURM_MEM_PER_NODE", "0"))).isEqualTo(Long.MAX_VALUE);
  }
}
