package org.hpcsite.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.hpcsite.replica.Replica;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The solver, installed and certified from the login nodes of replicas. */
class ClusterIT {
  @TempDir Path base;

  @Test
  void snelliusCertifiesWithRanksOnTwoNodes() {
    try (Replica replica = Replica.start("snellius")) {
      Sandbox user = Sandbox.withCheckout(base).on(replica);

      user.mvn(
              "hpc:install",
              "hpc:certify",
              "-Dsite=snellius",
              "-Dbackend=cpu",
              "-Dhpc.account=abc123")
          .succeeded()
          .said("CERTIFIED");

      assertThat(certificate(user)).contains("\"verdict\": \"certified\"", "tcn1", "tcn2");
      assertThat(user.project.resolve("hpc-locks/snellius-cpu.json"))
          .content()
          .contains("gompi/2024a");
    }
  }

  @Test
  void rucheCertifiesThoughItsJobsExportNothing() {
    try (Replica replica = Replica.start("ruche")) {
      Sandbox user = Sandbox.withCheckout(base).on(replica);

      user.mvn("hpc:install", "hpc:certify", "-Dsite=ruche").succeeded().said("CERTIFIED");

      assertThat(certificate(user)).contains("\"verdict\": \"certified\"");
    }
  }

  private static String certificate(Sandbox user) {
    return Sandbox.read(user.store.certificates().resolve(user.onlyTree().name() + ".json"));
  }
}
